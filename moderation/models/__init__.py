from moderation.models.audit import AuditEntry
from moderation.models.case import Case, CaseItem, Reflagging
from moderation.models.comment import Comment, EarlierText
from moderation.models.community import Community, Membership, Role, Rule
from moderation.models.decision import Decision
from moderation.models.erasure import Erasure
from moderation.models.image import Attachment, Image
from moderation.models.invitation import Invitation, OneTimeLink, PasswordReset
from moderation.models.label import Consensus, Label, LabelRequest
from moderation.models.model_version import ModelVersion, RetrainingSchedule
from moderation.models.note import AuthorNote
from moderation.models.outlook import Outlook, ThreadDay
from moderation.models.preference import Preference
from moderation.models.report import Report
from moderation.models.score import CommentScore, CommentState, ScoringFailure, ThreadScore, ThreadState
from moderation.models.thread import Thread
from moderation.models.token import Token
from moderation.models.upload import Upload
from moderation.models.webhook import Delivery, Webhook
from moderation.models.worker import Job, Rescoring, Worker

__all__ = [
    "Attachment",
    "AuditEntry",
    "AuthorNote",
    "Case",
    "CaseItem",
    "Comment",
    "CommentScore",
    "CommentState",
    "Community",
    "Consensus",
    "Decision",
    "Delivery",
    "EarlierText",
    "Erasure",
    "Image",
    "Invitation",
    "Job",
    "Label",
    "LabelRequest",
    "Membership",
    "ModelVersion",
    "OneTimeLink",
    "Outlook",
    "PasswordReset",
    "Preference",
    "Reflagging",
    "Report",
    "Rescoring",
    "RetrainingSchedule",
    "Role",
    "Rule",
    "ScoringFailure",
    "Thread",
    "ThreadDay",
    "ThreadScore",
    "ThreadState",
    "Token",
    "Upload",
    "Webhook",
    "Worker",
]
