from collections.abc import Sequence
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from moderation import access
from moderation.charts import Figure, figure
from moderation.models import Community, Upload
from moderation.queries import overview as figures
from moderation.queries.workers import scoring_status
from moderation.views.scope import scope_of

FAILURES_SHOWN_FOR = timedelta(days=7)
STRIPES = {"shape": "/", "fillmode": "overlay", "size": 6, "fgcolor": "var(--surface)"}


def overview(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request)
    days = figures.volume(scope.shown)
    uploads = scope.chosen.uploads.all() if scope.chosen else Upload.objects.all()
    failed = access.visible(access.signed_in(request), uploads).filter(
        state=Upload.State.FAILED, created_at__gt=timezone.now() - FAILURES_SHOWN_FOR
    )
    context = {
        "scope": scope,
        "communities": scope.shown,
        "workload": figures.workload(scope.shown),
        "scoring": scoring_status(Community.objects.filter(pk__in=[each.pk for each in scope.shown])),
        "days": days,
        "arrived": sum(day.comments for day in days),
        "flagged": sum(day.flagged for day in days),
        "volume_chart": volume_bars(days),
        "agreements": figures.agreement_with_flags(scope.shown),
        "latest_decisions": figures.LATEST_DECISIONS,
        "failed_uploads": failed.select_related("by").order_by("-pk")[:5],
    }
    return render(request, "team/overview.html", context)


def volume_bars(days: Sequence[figures.Day]) -> Figure:
    parts = [
        ("Flagged", [day.flagged for day in days], {"color": "var(--series-2)", "pattern": STRIPES}),
        ("Not flagged", [day.comments - day.flagged for day in days], {"color": "var(--series-5)"}),
    ]
    dates = [day.day for day in days]
    return figure(
        *(
            {"type": "bar", "name": name, "x": dates, "y": counts, "marker": look}
            for name, counts, look in parts
        ),
        barmode="stack",
        hovermode="x unified",
        xaxis={"tickformat": "%-d %b", "showgrid": False},
    )
