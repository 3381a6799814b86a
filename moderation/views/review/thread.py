from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from ml.conversation import BEHAVIOURS
from moderation import access
from moderation.charts import behaviour_bars
from moderation.models import CaseItem, Role, Thread, ThreadScore
from moderation.queries.cards import post_attachments
from moderation.queries.layout import Row, lay_out
from moderation.queries.outline import outline_of
from moderation.queries.queue import OPEN_STATES, THREADS_A_PAGE, WORST_FIRST, latest_threads
from moderation.queries.reasons import NAMES
from moderation.queries.workers import is_scored, scoring_holdup
from moderation.views.review.desk import details, viewing
from moderation.views.review.parameters import key
from moderation.views.scope import scope_of

COMMENTS_A_PAGE = 60
FLAGS_LISTED = 8
EVIDENCE_A_BEHAVIOUR = 3


@require_GET
def threads(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request)
    latest = latest_threads([community.pk for community in scope.shown], key(request.GET.get("before")))
    found = list(latest)
    older = found[THREADS_A_PAGE - 1].pk if len(found) > THREADS_A_PAGE else None
    context = {"scope": scope, "threads": found[:THREADS_A_PAGE], "older": older}
    return render(request, "review/threads.html", context)


@require_GET
def thread_page(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    thread = access.thread(user, pk)
    outline = outline_of(thread)
    open_items = CaseItem.objects.filter(case=pk, state__in=OPEN_STATES).order_by(*WORST_FIRST)
    worst = list(open_items.prefetch_related("comment")[:FLAGS_LISTED])

    pages = max(1, -(-len(outline.order) // COMMENTS_A_PAGE))
    cursor, page = key(request.GET.get("comment")), key(request.GET.get("page")) or 1
    if cursor is not None and cursor in outline.parents:
        page = outline.order.index(cursor) // COMMENTS_A_PAGE + 1
    page = min(page, pages)
    stretch = outline.order[(page - 1) * COMMENTS_A_PAGE : page * COMMENTS_A_PAGE]
    rows = lay_out(thread, outline, stretch, stretch)
    cards = {row.card.comment.pk: row.card for row in rows if isinstance(row, Row)}
    start = next((cards[one] for one in (cursor, *stretch) if one in cards), None)

    context = {
        **viewing(user, thread),
        **collaboration_context(thread),
        **(details(start, outline) if start else {}),
        "is_admin": access.may(user, thread.community_id, Role.ADMIN),
        "case": getattr(thread, "case", None),
        "attachments": post_attachments(thread),
        "rows": rows,
        "worst": worst,
        "page": page,
        "pages": pages,
    }
    return render(request, "review/thread.html", context)


@require_GET
def collaboration(request: HttpRequest, pk: int) -> HttpResponse:
    """Polled while the thread is being scored."""
    thread = access.thread(access.signed_in(request), pk)
    if not is_scored(thread):
        return HttpResponse(status=204)
    context = {"thread": thread, **collaboration_context(thread)}
    return render(request, "review/_collaboration.html", context)


def collaboration_context(thread: Thread) -> dict[str, Any]:
    progress = {} if is_scored(thread) else {"is_scoring": True, "scoring_holdup": scoring_holdup()}
    score = ThreadScore.objects.filter(thread=thread).first()
    if score is None or not score.behaviours:
        return progress
    cited = {name: score.evidence.get(name, [])[:EVIDENCE_A_BEHAVIOUR] for name in BEHAVIOURS}
    comments = thread.comments.filter(external_id__in={one for ids in cited.values() for one in ids})
    by_id = {comment.external_id: comment for comment in comments}
    behaviours = [
        (name, score.behaviours.get(name), [by_id[one] for one in ids if one in by_id])
        for name, ids in cited.items()
    ]
    return {
        **progress,
        "collaborative": score.collaborative,
        "bars": behaviour_bars(score.behaviours),
        "behaviours": behaviours,
        "bars_text": ", ".join(f"{NAMES[name]} {chance:.0%}" for name, chance in score.behaviours.items()),
    }
