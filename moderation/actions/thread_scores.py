"""A thread's own scores, which follow its comments' scores."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from ml.conversation import ThreadScores
from moderation.actions.locks import lock_threads
from moderation.actions.outlooks import touch_outlooks
from moderation.models import Thread, ThreadScore, ThreadState

# Judging a thread reads all of it, so a longer one waits a second for each hundred comments,
# and takes in whatever else arrives meanwhile.
SHORT_THREAD = 200
COMMENTS_PER_SECOND_OF_DELAY = 100


def note_changes(posts: list[tuple[Thread, bytes]], model: str) -> None:
    """Keeps each post's state, and makes the thread's scores due. The caller has locked the threads."""
    ids = [thread.pk for thread, _ in posts]
    before = ThreadState.objects.defer("value").in_bulk(ids)
    judged = set(ThreadScore.objects.filter(pk__in=ids).values_list("pk", flat=True))
    states = []
    for thread, value in posts:
        old = before.get(thread.pk, ThreadState())
        put_off = thread.comment_count > SHORT_THREAD and thread.pk in judged
        delay = timedelta(seconds=thread.comment_count / COMMENTS_PER_SECOND_OF_DELAY if put_off else 0)
        due_at = old.due_at or timezone.now() + delay
        post = {"model": model, "revision": thread.revision, "value": value}
        states.append(ThreadState(thread_id=thread.pk, due_at=due_at, changes=old.changes + 1, **post))
    ThreadState.objects.bulk_create(
        states,
        update_conflicts=True,
        unique_fields=["thread"],
        update_fields=["model", "revision", "value", "due_at", "changes"],
    )


@transaction.atomic
def save_thread_scores(results: list[tuple[ThreadState, ThreadScores | None]]) -> None:
    """None stands for a thread that could not be judged."""
    existing = lock_threads(Thread.objects.filter(pk__in=[state.pk for state, _ in results]))
    rows = []
    for state, scores in results:
        # A comment scored meanwhile leaves the thread due.
        ThreadState.objects.filter(pk=state.pk, changes=state.changes).update(due_at=None)
        if scores and state.pk in existing:
            measures = {name: getattr(scores, name) for name in ("collaborative", "behaviours", "evidence")}
            rows.append(ThreadScore(thread_id=state.pk, model=scores.model, **measures))
    ThreadScore.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["thread"],
        update_fields=["model", "scored_at", "collaborative", "behaviours", "evidence"],
    )
    touch_outlooks(existing)
