from django.db.models import QuerySet

from moderation.models import Thread


def lock_threads(threads: QuerySet[Thread]) -> list[int]:
    """Every writer takes threads first and in this order, so that PostgreSQL meets no deadlock."""
    return list(threads.order_by("pk").select_for_update(no_key=True).values_list("pk", flat=True))
