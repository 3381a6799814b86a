from datetime import datetime
from typing import Any

from django.db import connection
from django.utils import timezone

from ml import conversation as shapes
from moderation.actions.storing.batch import Part
from moderation.actions.storing.posts import says_more
from moderation.models import Comment, EarlierText, Thread

DETAILS = {
    "author": "author",
    "votes": "score",
    "created_at": "created_at",
    "parent_external_id": "parent_id",
}
COLUMNS = (
    *("thread_id", "external_id", "parent_external_id", "position", "author", "text", "votes"),
    *("deleted", "created_at", "imported_at", "revision", "scoring"),
)
# Reading a small thread whole costs less than a query of its own.
SMALL_THREAD = 50


def store_comments(parts: list[Part]) -> None:
    stored, now = stored_rows(parts), timezone.now()
    added: list[tuple[Part, int, shapes.Comment]] = []
    changed, earlier = [], []
    for part in parts:
        for comment in {comment.id: comment for comment in part.thread.comments}.values():
            if (row := stored.get((part.row.pk, comment.id))) is None:
                added.append((part, part.row.comment_count, comment))
                part.row.comment_count += 1
                continue
            part.pks[comment.id] = row.pk
            if row.text != comment.text:
                earlier.append(EarlierText(comment=row, text=row.text, replaced_at=now))
            if update(part, row, comment, now):
                changed.append(row)

    if added:
        insert(added, now)
    # An upsert, because bulk_update builds a CASE for every field of every row.
    fields = [*DETAILS, "text", "deleted", "edited_at"]
    Comment.objects.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    EarlierText.objects.bulk_create(earlier)


def stored_rows(parts: list[Part]) -> dict[tuple[int, str], Comment]:
    small, queries = [], []
    for part in parts:
        if not (part.row.comment_count and part.thread.comments):
            continue
        if len(parts) > 1 and part.row.comment_count <= max(SMALL_THREAD, len(part.thread.comments)):
            small.append(part.row.pk)
        else:
            queries.append(part.row.comments.filter(external_id__in=[one.id for one in part.thread.comments]))
    queries.append(Comment.objects.filter(thread__in=small))
    return {(row.thread_id, row.external_id): row for query in queries for row in query}


def insert(added: list[tuple[Part, int, shapes.Comment]], now: datetime) -> None:
    """By hand, because bulk_create spends longer on each value than the database does on the row."""
    adapt = connection.ops.adapt_datetimefield_value
    row, shared = f"({', '.join(['%s'] * len(COLUMNS))})", (adapt(now), 1, Comment.Scoring.WAITING.value)
    parts = {part.row.pk: part for part, _, _ in added}
    values: list[Any] = []
    for part, position, one in added:
        values += (part.row.pk, one.id, one.parent_id, position, one.author, one.text, one.score)
        values += (one.deleted, adapt(one.created_at), *shared)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {Comment._meta.db_table} ({', '.join(COLUMNS)})"
            f" VALUES {', '.join([row] * len(added))} RETURNING id, thread_id, external_id",
            values,
        )
        for pk, thread, name in cursor.fetchall():
            parts[thread].pks[name] = pk
            parts[thread].added.add(pk)
        counts = [(part.row.comment_count, pk) for pk, part in parts.items()]
        cursor.executemany(f"UPDATE {Thread._meta.db_table} SET comment_count = %s WHERE id = %s", counts)


def update(part: Part, row: Comment, comment: shapes.Comment, now: datetime) -> bool:
    """Whether anything changed."""
    details = [
        ours for ours, theirs in DETAILS.items() if says_more(getattr(comment, theirs), getattr(row, ours))
    ]
    for name in details:
        setattr(row, name, getattr(comment, DETAILS[name]))
    if row.text != comment.text:
        row.edited_at = now
        part.edited.add(row.pk)
    if (row.text, row.deleted) != (comment.text, comment.deleted) or "parent_external_id" in details:
        row.text, row.deleted = comment.text, comment.deleted
        part.stale.add(row.pk)
    if details or row.pk in part.stale:
        part.updated.add(row.pk)
    return row.pk in part.updated
