from celery import shared_task

from moderation.actions.outlooks import refresh_outlook, stop_watching_quiet_threads
from moderation.models.outlook import OUTDATED, Outlook
from moderation.wake import wake

THREADS_A_RUN = 200


@shared_task
def refresh_outlooks() -> None:
    outdated = Outlook.objects.filter(OUTDATED).select_related("thread", "community")[:THREADS_A_RUN]
    for outlook in outdated:
        refresh_outlook(outlook)
    if len(outdated) == THREADS_A_RUN:
        wake(refresh_outlooks.name)


def wake_overdue() -> None:
    """Only the sweep wakes this task, so a busy thread is read once a sweep and not once a comment."""
    stop_watching_quiet_threads()
    if Outlook.objects.filter(OUTDATED).exists():
        wake(refresh_outlooks.name)
