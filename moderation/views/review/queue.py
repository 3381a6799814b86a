from datetime import UTC, datetime, timedelta

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from moderation import access
from moderation.actions.claims import other_holder
from moderation.actions.preferences import set_blur_all_images
from moderation.models import Case, Community, Thread
from moderation.queries import queue
from moderation.queries.cards import blurs_all_images
from moderation.queries.workers import ScoringStatus, scoring_status
from moderation.views.review.case import case_context
from moderation.views.review.parameters import STATES, key, keys, read_filters

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)


def backlog(filters: queue.Filters) -> ScoringStatus:
    return scoring_status(Community.objects.filter(pk__in=filters.communities))


@require_GET
def queue_page(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    scope, form, filters = read_filters(request)
    since = (timezone.now() - EPOCH) // MICROSECOND
    listing = queue.listing(filters)
    counts = queue.open_cases(filters.communities)
    context = {
        "scope": scope,
        "form": form,
        "filters": filters,
        "is_filtered": filters != queue.Filters(filters.communities, filters.state),
        "tabs": [(state, label, counts.get(state)) for state, label in STATES],
        "listing": listing,
        "since": since,
        "backlog": backlog(filters),
    }
    if threads := [comment.thread for comment in listing.comments]:
        first = next(
            (one for one in threads if not other_holder(getattr(one, "case", None), user)), threads[0]
        )
        context |= case_context(user, first, filters)
    else:
        context["has_threads"] = Thread.objects.filter(community__in=filters.communities).exists()
        context["blur_all"] = blurs_all_images(user)
    return render(request, "review/queue.html", context)


@require_GET
def more_cases(request: HttpRequest) -> HttpResponse:
    scope, _, filters = read_filters(request)
    listing = queue.listing(filters, without=keys(request.GET.getlist("have")))
    return render(request, "review/_entries.html", {"scope": scope, "filters": filters, "listing": listing})


@require_GET
def news(request: HttpRequest) -> JsonResponse:
    """What has happened since the page was made. The page offers it, and moves nothing."""
    _, _, filters = read_filters(request)
    since = EPOCH + min(key(request.GET.get("since")) or 0, 10**16) * MICROSECOND
    cases = Case.objects.filter(pk__in=keys(request.GET.getlist("have")), community__in=filters.communities)
    listed = {
        case.pk: {"holder": other_holder(case, access.signed_in(request)), "waiting": case.waiting}
        for case in cases.select_related("claimed_by")
    }
    notice = render_to_string("review/_backlog.html", {"backlog": backlog(filters)})
    counts = queue.open_cases(filters.communities)
    return JsonResponse(
        {"arrivals": queue.arrivals(filters, since), "cases": listed, "counts": counts, "backlog": notice}
    )


@require_POST
def blur_images(request: HttpRequest) -> HttpResponse:
    set_blur_all_images(access.signed_in(request), "blur" in request.POST)
    return HttpResponse(status=204)
