"""A comment is scored in the light of its post and its ancestors, so their changes reach it."""

from collections.abc import Collection
from itertools import pairwise

from django.db.models import F, QuerySet

from moderation.actions.locks import lock_thread
from moderation.actions.storing.batch import Part
from moderation.models import Comment, Thread

AT_ONCE = 2000
# In a chat, an edit would otherwise rescore every later message.
GENERATIONS = 20


def outdate(comments: QuerySet[Comment]) -> None:
    comments.update(scoring=Comment.Scoring.WAITING, revision=F("revision") + 1)


def outdate_posts(thread_ids: Collection[int]) -> None:
    Thread.objects.filter(pk__in=thread_ids).update(revision=F("revision") + 1)
    outdate(Comment.objects.filter(thread__in=thread_ids))


def outdate_branches(thread: Thread, comment_ids: Collection[int]) -> None:
    generation, seen = list(comment_ids), set(comment_ids)
    for _ in range(GENERATIONS):
        replies: set[int] = set()
        for start in range(0, len(generation), AT_ONCE):
            rows = Comment.objects.filter(pk__in=generation[start : start + AT_ONCE])
            outdate(rows)
            ids, following = rows.values("external_id"), rows.values(next=F("position") + 1)
            replies.update(thread.comments.filter(parent_external_id__in=ids).values_list("pk", flat=True))
            if thread.flat:
                unlinked = thread.comments.filter(position__in=following).values_list(
                    "pk", "parent_external_id"
                )
                replies.update(pk for pk, parent in unlinked if not parent)
        generation = list(replies - seen)
        seen |= replies


def note_rearranged(thread_ids: Collection[int]) -> None:
    Thread.objects.filter(pk__in=thread_ids).update(rearrangements=F("rearrangements") + 1)


def outdate_changed(parts: list[Part]) -> None:
    note_rearranged([part.row.pk for part in parts if part.stale])
    outdate_posts([part.row.pk for part in parts if part.post_changed and not part.is_new])
    for part in parts:
        if not (part.is_new or part.post_changed) and (stale := part.stale | reunited(part)):
            outdate_branches(part.row, stale)


def reunited(part: Part) -> set[int]:
    """Stored replies whose missing parent has now come."""
    arrived = [name for name, pk in part.pks.items() if pk in part.added]
    replies = part.row.comments.filter(parent_external_id__in=arrived)
    return set(replies.values_list("pk", flat=True)) - part.added


def comes_too_late(part: Part) -> bool:
    """Whether a flat thread got comments older than its last, as from an earlier page of an export."""
    new = [comment for comment in part.thread.comments if part.pks[comment.id] in part.added]
    if part.is_new or not (part.row.flat and new and new[0].created_at):
        return False
    last = part.row.comment_count - len(part.added) - 1
    return part.row.comments.filter(position=last, created_at__gt=new[0].created_at).exists()


def restore_order(thread_id: int) -> None:
    lock_thread(thread_id)
    comments = Comment.objects.filter(thread=thread_id)
    if comments.filter(created_at=None).exists():
        return
    note_rearranged([thread_id])
    rows = list(comments.order_by("created_at", "position").values_list("pk", "position"))
    # Runs that were in order already move together, and only the first of each has a new parent.
    starts = [index for index in range(len(rows)) if not index or rows[index][1] != rows[index - 1][1] + 1]
    for start, end in pairwise([*starts, len(rows)]):
        for low in range(start, end, AT_ONCE):
            run = Comment.objects.filter(pk__in=[pk for pk, _ in rows[low : min(low + AT_ONCE, end)]])
            run.update(position=F("position") + start - rows[start][1])
        outdate(Comment.objects.filter(pk=rows[start][0]))
