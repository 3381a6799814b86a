"""Celery. The database says what is still to do, and a message only wakes a worker."""

import pkgutil
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from webapp.settings.environment import DATA, env

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if CELERY_BROKER_URL := env("CHECKRAIL_REDIS_URL", default=""):
    if not CELERY_BROKER_URL.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("CHECKRAIL_REDIS_URL must start with redis:// or rediss://, or be unset.")
    # A request that wakes a worker must not wait on a broker that is down.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 5}
    CELERY_BROKER_TRANSPORT_OPTIONS["queue_order_strategy"] = "priority"
else:
    CELERY_BROKER_URL = "folder://localhost"
    CELERY_BROKER_TRANSPORT = "webapp.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA / "broker")}

TASKS = Path(__file__).resolve().parents[2] / "moderation" / "tasks"
CELERY_IMPORTS = [module.name for module in pkgutil.iter_modules([str(TASKS)], "moderation.tasks.")]
CELERY_TASK_DEFAULT_QUEUE = "imports"
CELERY_TASK_ROUTES = {
    "moderation.tasks.scoring.score_live": {"queue": "interactive"},
    "moderation.tasks.scoring.score_backlog": {"queue": "bulk"},
    "moderation.tasks.*train*": {"queue": "training"},
    "moderation.tasks.webhook*": {"queue": "errands"},
    "moderation.tasks.outlook*": {"queue": "errands"},
}
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # silences a warning
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False

try:
    SWEEP_SECONDS = max(env.float("CHECKRAIL_SWEEP_SECONDS", default=10), 0.1)
except ValueError:
    raise ImproperlyConfigured("CHECKRAIL_SWEEP_SECONDS must be a number.") from None
# A worker not heard from for this long is taken for dead, and its work is handed out again.
WORKER_SILENCE = 3 * SWEEP_SECONDS
