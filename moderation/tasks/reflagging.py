from celery import shared_task

from moderation.actions.reflagging import TASK, reflag_next_threads
from moderation.models import Reflagging
from moderation.wake import wake


@shared_task
def reflag(community_id: int) -> None:
    reflag_next_threads(community_id)


def wake_overdue() -> None:
    for community_id in Reflagging.objects.values_list("pk", flat=True):
        wake(TASK, community_id)
