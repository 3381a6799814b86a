import time

from celery import shared_task

from moderation.actions.fetching import fetch_some, unclaimed
from moderation.actions.storing.writing import FETCH_IMAGES
from moderation.models import Upload
from moderation.wake import wake

TURN_SECONDS = 10


@shared_task
def fetch_images() -> None:
    """Gives way to uploads, which someone is watching. The sweep brings it back."""
    end = time.monotonic() + TURN_SECONDS
    while not Upload.objects.filter(state__in=Upload.BUSY, worker="").exists() and fetch_some():
        if time.monotonic() > end:
            wake(FETCH_IMAGES)
            return


def wake_overdue() -> None:
    if unclaimed().exists():
        wake(FETCH_IMAGES)
