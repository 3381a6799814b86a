"""Messages to the workers. One that is lost costs only time, since the sweep sends it again."""

import logging
from collections.abc import Collection
from datetime import timedelta
from functools import partial

from celery import current_app
from django.db import transaction
from django.utils import timezone

from moderation.models import Job

log = logging.getLogger(__name__)

SCORE_LIVE = "moderation.tasks.scoring.score_live"
SCORE_BACKLOG = "moderation.tasks.scoring.score_backlog"
# More than this at once is an import, however it arrives, and must not delay single comments.
MOST_LIVE = 50


def wake(task_name: str, *args: int | str) -> None:
    """Sends once the transaction has committed. The name is the task's dotted path."""
    transaction.on_commit(partial(send, task_name, args))


def send(task_name: str, args: tuple[int | str, ...]) -> None:
    try:
        current_app.send_task(task_name, args)
    except Exception as error:  # Each broker has errors of its own, and none may fail a committed request.
        log.warning("The broker did not take %s (%s); the sweep will retry.", task_name, type(error).__name__)


def wake_scoring(live: Collection[int] = ()) -> None:
    """`live` names the comments that someone is waiting for, which go ahead of the backlog."""
    if 0 < len(live) <= MOST_LIVE:
        hurry(live, Job.Kind.SCORE)
    else:
        wake(SCORE_BACKLOG)


def want_explanation(comment_id: int) -> None:
    """Afterwards the comment's `score.explanation` has an entry for each of its flags."""
    lately = timezone.now() - timedelta(seconds=5)  # Pages ask again each time they poll.
    if not Job.objects.filter(comment=comment_id, kind=Job.Kind.EXPLAIN, wanted_at__gt=lately).exists():
        hurry([comment_id], Job.Kind.EXPLAIN)


def hurry(comment_ids: Collection[int], kind: Job.Kind) -> None:
    Job.objects.bulk_create(
        [Job(comment_id=pk, kind=kind, wanted_at=timezone.now()) for pk in sorted(set(comment_ids))],
        update_conflicts=True,
        unique_fields=["comment", "kind"],
        update_fields=["wanted_at"],
    )
    wake(SCORE_LIVE)
