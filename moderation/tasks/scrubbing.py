from celery import shared_task

from moderation.actions.scrubbing import scrub_erased
from moderation.models import Erasure
from moderation.wake import wake


@shared_task
def scrub() -> None:
    scrub_erased()


def wake_overdue() -> None:
    if Erasure.objects.filter(scrubbed=False).exists():
        wake(scrub.name)
