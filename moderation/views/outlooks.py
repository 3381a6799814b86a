"""The watch list and the collaborative list."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ml.conversation import BEHAVIOURS
from moderation.models import Outlook
from moderation.queries import outlooks
from moderation.queries.thresholds import thresholds_for
from moderation.views.scope import scope_of

PERIODS = {"7": "Last 7 days", "30": "Last 30 days", "all": "Any time"}


def watch(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request)
    rows = [
        {
            "outlook": outlook,
            "points": plotted(outlook.curve),
            "threshold": height(thresholds_for(outlook.community)["forecast"]),
        }
        for outlook in outlooks.watch_list(scope.shown)
    ]
    context = {
        "scope": scope,
        "rows": rows,
        "records": outlooks.track_records(scope.shown),
        "record_days": outlooks.RECORD_DAYS,
    }
    return render(request, "watch/watch.html", context)


def height(chance: float) -> float:
    return round(100 - 100 * chance, 1)


def plotted(curve: Sequence[float]) -> list[tuple[float, float]]:
    """Points in a box of 300 by 100, the latest at the right edge."""
    step = 300 / max(len(curve) - 1, 1)
    return [(round(300 - step * back, 1), height(chance)) for back, chance in enumerate(reversed(curve))]


def featured(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request)
    period = request.GET.get("period", "")
    period = period if period in PERIODS else "30"
    found = outlooks.most_collaborative(scope.shown, None if period == "all" else int(period))
    rows = [(outlook, bars(outlook)) for outlook in found]
    context = {"scope": scope, "rows": rows, "period": period, "periods": PERIODS}
    return render(request, "watch/featured.html", context)


def bars(outlook: Outlook) -> list[tuple[str, float]]:
    score = getattr(outlook.thread, "score", None)
    chances = score.behaviours or {} if score else {}
    return [(name, chances[name]) for name in BEHAVIOURS if name in chances]
