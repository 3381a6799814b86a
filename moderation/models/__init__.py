from moderation.models.audit import AuditEntry as AuditEntry
from moderation.models.case import *  # noqa: F403
from moderation.models.comment import Comment as Comment
from moderation.models.comment import EarlierText as EarlierText
from moderation.models.community import Community as Community
from moderation.models.community import Membership as Membership
from moderation.models.community import Role as Role
from moderation.models.community import Rule as Rule
from moderation.models.decision import *  # noqa: F403
from moderation.models.image import Attachment as Attachment
from moderation.models.image import Image as Image
from moderation.models.invitation import *  # noqa: F403
from moderation.models.label import *  # noqa: F403
from moderation.models.model_version import *  # noqa: F403
from moderation.models.note import *  # noqa: F403
from moderation.models.report import *  # noqa: F403
from moderation.models.score import CommentScore as CommentScore
from moderation.models.score import ThreadScore as ThreadScore
from moderation.models.thread import Thread as Thread
from moderation.models.token import *  # noqa: F403
from moderation.models.upload import *  # noqa: F403
from moderation.models.webhook import *  # noqa: F403
from moderation.models.worker import *  # noqa: F403
