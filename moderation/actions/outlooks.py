from collections.abc import Iterable

from django.db.models import F

from moderation.models import Outlook, Thread


def touch_outlooks(thread_ids: Iterable[int]) -> None:
    """Call in the transaction that changes a thread's scores, flags or decisions. The worker does the rest."""
    threads = dict(Thread.objects.filter(pk__in=set(thread_ids)).values_list("pk", "community_id"))
    Outlook.objects.bulk_create(
        (Outlook(thread_id=pk, community_id=community) for pk, community in threads.items()),
        ignore_conflicts=True,
    )
    Outlook.objects.filter(pk__in=threads).update(changes=F("changes") + 1)
