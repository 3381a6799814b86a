from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Min, Sum
from django.utils import timezone

from moderation.models import Case, CaseItem, Community, Decision, ThreadDay
from moderation.queries.reasons import BASES, THREAT

DAYS = 30
LATEST_DECISIONS = 2000


@dataclass(frozen=True)
class Workload:
    threats: int
    escalated_threats: int
    waiting: int
    escalated: int
    oldest: datetime | None


@dataclass(frozen=True)
class Day:
    day: date
    comments: int
    flagged: int


@dataclass(frozen=True)
class Agreement:
    reason: str
    removed: int
    decided: int

    @property
    def share(self) -> float:
        return self.removed / self.decided


def workload(communities: Sequence[Community]) -> Workload:
    threats = CaseItem.objects.filter(severity__gte=THREAT, community__in=communities)
    totals = Case.objects.filter(community__in=communities).aggregate(
        waiting=Sum("waiting", default=0), escalated=Sum("escalated", default=0), oldest=Min("waiting_since")
    )
    waiting, escalated = (
        threats.filter(state=state).count() for state in (CaseItem.State.WAITING, CaseItem.State.ESCALATED)
    )
    return Workload(waiting, escalated, **totals)


def volume(communities: Sequence[Community]) -> list[Day]:
    """By the day a comment arrived here, which is when it became work."""
    days = [timezone.now().date() - timedelta(days=back) for back in reversed(range(DAYS))]
    rows = ThreadDay.objects.filter(day__in=days, community__in=communities).values_list("day")
    sums = {day: rest for day, *rest in rows.annotate(Sum("comments"), Sum("flagged"))}
    return [Day(day, *sums.get(day, (0, 0))) for day in days]


def agreement_with_flags(communities: Sequence[Community]) -> list[Agreement]:
    """A moderator agrees with a flag by removing the comment that bore it."""
    latest = Decision.objects.filter(community__in=communities).order_by("-at")[:LATEST_DECISIONS]
    decided: Counter[str] = Counter()
    removed: Counter[str] = Counter()
    for verdict, reasons, standing in latest.values_list("verdict", "reasons", "standing"):
        if standing and verdict != Decision.Verdict.ESCALATE:
            decided.update(reasons)
            removed.update(reasons if verdict == Decision.Verdict.REMOVE else ())
    return [Agreement(reason, removed[reason], decided[reason]) for reason in BASES if decided[reason]]
