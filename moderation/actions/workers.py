"""Keeping the list of workers true."""

from django.db.models import Q
from django.utils import timezone

from moderation.models import Worker
from moderation.queries.workers import living_workers


def report_alive(name: str, **state: object) -> None:
    if not Worker.objects.filter(name=name).update(seen_at=timezone.now(), **state):
        Worker.objects.get_or_create(name=name, defaults=state)


def forget_worker(name_start: str) -> None:
    """Frees its work at once, without waiting for its silence to be noticed."""
    Worker.objects.filter(name__startswith=name_start).delete()


def forget_silent_workers() -> None:
    silent = Worker.objects.filter(~Q(pk__in=living_workers()))
    if silent.exists():
        silent.delete()
