from webapp.settings.accounts import *  # noqa: F403
from webapp.settings.api import *  # noqa: F403
from webapp.settings.base import *  # noqa: F403
from webapp.settings.environment import DATA as DATA
from webapp.settings.imports import *  # noqa: F403
from webapp.settings.security import *  # noqa: F403
from webapp.settings.storage import *  # noqa: F403
from webapp.settings.workers import *  # noqa: F403
