"""Keeps the roll-ups behind the watch list, the collaborative list and the overview."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from ml import conversation
from ml.tree import reply_tree
from moderation.actions.locks import lock_thread, lock_threads
from moderation.models import CaseItem, Outlook, Thread, ThreadDay, ThreadScore
from moderation.queries.forecasts import HORIZON, Turn, read_forecasts
from moderation.queries.thresholds import thresholds_for

QUIET_AFTER = timedelta(days=3)


def touch_outlooks(thread_ids: Iterable[int]) -> None:
    """Call in the transaction that changes a thread's scores, flags or decisions. The sweep does the rest."""
    threads = dict(Thread.objects.filter(pk__in=set(thread_ids)).values_list("pk", "community_id"))
    Outlook.objects.bulk_create(
        (Outlook(thread_id=pk, community_id=community) for pk, community in threads.items()),
        ignore_conflicts=True,
    )
    Outlook.objects.filter(pk__in=threads).update(changes=F("changes") + 1)


def refresh_outlook(outlook: Outlook) -> None:
    thread, thresholds = outlook.thread, thresholds_for(outlook.community)
    rows = thread.comments.order_by("position").values_list(
        *("pk", "external_id", "parent_external_id", "imported_at"),
        *("score__forecast", "item__state", "item__reasons"),
        named=True,
    )
    shape = [
        conversation.Comment(id=row.external_id, parent_id=row.parent_external_id, text="") for row in rows
    ]
    quiet_before = timezone.now() - QUIET_AFTER
    turns = [
        Turn(
            row.pk,
            risk=(row.score__forecast or {}).get(str(HORIZON)),
            derailed=row.item__state not in (None, CaseItem.State.KEPT),
            recent=row.imported_at > quiet_before,
        )
        for row in rows
    ]
    tree = reply_tree(conversation.Thread(comments=shape, flat=thread.flat))
    reading = read_forecasts(turns, tree, thresholds["forecast"])
    collaborative = ThreadScore.objects.filter(thread=thread, collaborative__gte=thresholds["collaborative"])
    arrived = Counter(row.imported_at.date() for row in rows)
    flagged = Counter(row.imported_at.date() for row in rows if row.item__reasons)

    with transaction.atomic():
        lock_thread(thread.pk)
        saved = Outlook.objects.filter(pk=outlook.pk, changes_seen__lt=outlook.changes).update(
            changes_seen=outlook.changes,
            active_at=max((row.imported_at for row in rows), default=thread.imported_at),
            collaborative=collaborative.values("collaborative"),
            **asdict(reading),
        )
        if saved:
            ThreadDay.objects.filter(thread=thread).delete()
            ThreadDay.objects.bulk_create(
                ThreadDay(
                    thread=thread, community=outlook.community, day=day, comments=count, flagged=flagged[day]
                )
                for day, count in arrived.items()
            )


def stop_watching_quiet_threads() -> None:
    quiet = Outlook.objects.filter(risk__isnull=False, active_at__lt=timezone.now() - QUIET_AFTER)
    # Looking first spares SQLite a write lock on every sweep.
    if quiet.exists():
        with transaction.atomic():
            lock_threads(Thread.objects.filter(pk__in=quiet.values("pk")))
            quiet.update(risk=None, curve=[], turned_by=None)
