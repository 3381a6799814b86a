"""Clears erased words out of SQLite's files. PostgreSQL leaves that to its autovacuum."""

from django.db import connection

from moderation.models import Erasure

PAGES_A_STEP = 500


def scrub_erased() -> None:
    erasures = Erasure.objects.filter(scrubbed=False)
    if (latest := erasures.order_by("pk").last()) and (connection.vendor != "sqlite" or scrub_sqlite()):
        erasures.filter(pk__lte=latest.pk).update(scrubbed=True)


def scrub_sqlite() -> bool:
    """False if a reader held the write-ahead log, which the next sweep then tries again."""
    with connection.cursor() as cursor:
        # The search index keeps deleted words until its segments merge. Short steps let other writers in.
        pages, merging = -PAGES_A_STEP, True
        while merging:
            before = connection.connection.total_changes
            cursor.execute("INSERT INTO comment_search (comment_search, rank) VALUES ('merge', %s)", [pages])
            pages, merging = PAGES_A_STEP, connection.connection.total_changes - before >= 2
        busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy
