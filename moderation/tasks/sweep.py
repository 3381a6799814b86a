"""Sends again whatever is overdue, so that a lost message or a killed worker loses no work."""

import logging
from importlib import import_module

from django.conf import settings
from django.db import connection

log = logging.getLogger(__name__)


def sweep() -> None:
    """A task module takes part by defining `wake_overdue()`."""
    connection.ensure_connection()  # While the database is down, one failure says it all.
    for name in settings.CELERY_IMPORTS:
        if wake_overdue := getattr(import_module(name), "wake_overdue", None):
            try:
                wake_overdue()
            except Exception:
                log.exception("The sweep failed in %s.", name)
