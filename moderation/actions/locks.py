from django.db.models import QuerySet

from moderation.models import Community, Thread


def lock_threads(threads: QuerySet[Thread]) -> list[int]:
    """Every writer takes threads first and in this order, so that PostgreSQL meets no deadlock."""
    return list(threads.order_by("pk").select_for_update(no_key=True).values_list("pk", flat=True))


def lock_thread(pk: int) -> bool:
    """False if it has been erased."""
    return bool(lock_threads(Thread.objects.filter(pk=pk)))


def lock_community(community: Community) -> Community:
    """As it is now, which may be newer than the caller's copy."""
    return Community.objects.select_for_update(no_key=True).get(pk=community.pk)
