from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST

from moderation import access
from moderation.actions import claims
from moderation.models import Case, Role, Thread
from moderation.queries.cards import post_attachments
from moderation.queries.layout import Row, lay_out, with_ancestors
from moderation.queries.outline import outline_of
from moderation.queries.queue import Filters
from moderation.views.review.desk import details, viewing
from moderation.views.review.parameters import key, read_filters

# A crowded case comes in portions, the worst first, each with what it answers.
COMMENTS_A_CASE = 12
MATCHES_READ = 50


def case_context(user: User, thread: Thread, filters: Filters, start: int | None = None) -> dict[str, Any]:
    outline = outline_of(thread)
    matches = [pk for pk, _ in filters.matches(thread=thread.pk)[:MATCHES_READ]]
    wanted = [pk for pk in dict.fromkeys([start, *matches]) if pk and pk in outline.parents]
    shown = with_ancestors(outline, wanted[:COMMENTS_A_CASE])
    stops = [pk for pk in wanted if pk in shown]
    rows = lay_out(thread, outline, outline.order, shown)
    first = [row.card for row in rows if isinstance(row, Row) and row.card.comment.pk in stops[:1]]
    return viewing(user, thread) | {
        "case": getattr(thread, "case", None),
        "attachments": post_attachments(thread),
        "rows": rows,
        "stops": stops,
        "has_more": len(wanted) > len(stops),
        **(details(first[0]) if first else {}),
    }


@require_GET
def case(request: HttpRequest, pk: int) -> HttpResponse:
    """Claims nothing, so that a page can fetch the next case ahead of time."""
    user = access.signed_in(request)
    thread = access.thread(user, pk)
    context = case_context(user, thread, read_filters(request)[2], key(request.GET.get("comment")))
    return render(request, "review/_case.html", context)


@require_POST
def claim(request: HttpRequest, pk: int) -> JsonResponse:
    user = access.signed_in(request)
    claims.claim(user, access.thread(user, pk, Role.MODERATOR).pk)
    found = Case.objects.filter(pk=pk).select_related("claimed_by").first()
    return JsonResponse(
        {"holder": claims.other_holder(found, user), "waiting": found.waiting if found else 0}
    )


@require_POST
def release(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    claims.release(user, access.thread(user, pk, Role.MODERATOR).pk)
    return HttpResponse(status=204)
