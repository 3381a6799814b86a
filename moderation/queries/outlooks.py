from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet, Sum
from django.utils import timezone

from moderation.models import Community, Outlook
from moderation.models.outlook import TALLIES

WATCHED = 8
FEATURED = 12
RECORD_DAYS = 90


@dataclass(frozen=True)
class TrackRecord:
    community: Community
    warned: int
    warned_derailed: int
    unwarned: int
    unwarned_derailed: int


def top(outlooks: QuerySet[Outlook], column: str, count: int) -> QuerySet[Outlook]:
    """Ranks inside the index, and reads only the winners' rows."""
    winners = outlooks.filter(**{f"{column}__gte": 0}).order_by(f"-{column}").values_list("pk", flat=True)
    rows = Outlook.objects.filter(pk__in=list(winners[:count])).select_related("thread", "community")
    return rows.order_by(f"-{column}", "-pk")


def watch_list(communities: Sequence[Community]) -> list[Outlook]:
    watched = top(Outlook.objects.filter(community__in=communities), "risk", WATCHED)
    return list(watched.select_related("turned_by"))


def most_collaborative(communities: Sequence[Community], days: int | None) -> list[Outlook]:
    outlooks = Outlook.objects.filter(community__in=communities)
    if days:
        outlooks = outlooks.filter(active_at__gte=timezone.now() - timedelta(days=days))
    return list(top(outlooks, "collaborative", FEATURED).select_related("thread__score"))


def track_records(communities: Sequence[Community]) -> list[TrackRecord]:
    """Only for communities where a warning has been put to the test."""
    since = timezone.now() - timedelta(days=RECORD_DAYS)
    lately = Outlook.objects.filter(community__in=communities, active_at__gte=since)
    totals: list[Sum] = [Sum(name) for name in TALLIES]
    sums = {pk: rest for pk, *rest in lately.values_list("community").annotate(*totals)}
    records = [TrackRecord(each, *sums[each.pk]) for each in communities if each.pk in sums]
    return [record for record in records if record.warned]
