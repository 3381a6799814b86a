"""Parts of a page that are fetched again as the cursor moves and the worker delivers."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from moderation import access
from moderation.queries.cards import cards_for
from moderation.queries.layout import unfold
from moderation.queries.outline import outline_of
from moderation.views.review.desk import details, viewing
from moderation.views.review.parameters import key, keys


@require_GET
def cards(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    thread = access.thread(user, pk)
    found = cards_for(thread, keys(request.GET.getlist("comment")))
    return render(request, "review/_cards.html", viewing(user, thread) | {"cards": found.values()})


@require_GET
def fold(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    thread = access.thread(user, pk)
    rows = unfold(thread, key(request.GET.get("first")) or 0, key(request.GET.get("last")) or 0)
    return render(request, "review/_rows.html", viewing(user, thread) | {"rows": rows})


@require_GET
def comment_details(request: HttpRequest, pk: int) -> HttpResponse:
    thread = access.comment(access.signed_in(request), pk).thread
    outline = outline_of(thread) if "forecast" in request.GET else None
    context = {"thread": thread, **details(cards_for(thread, [pk])[pk], outline)}
    return render(request, "review/_details.html", context)
