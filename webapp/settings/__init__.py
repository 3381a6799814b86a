from webapp.settings.accounts import *  # noqa: F403
from webapp.settings.api import *  # noqa: F403
from webapp.settings.base import *  # noqa: F403
