"""The panel in which a comment's or a thread's labels are corrected."""

from collections.abc import Iterable

from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from moderation import access
from moderation.actions.labels import set_labels, settle_labels
from moderation.models import Comment, Role, Thread
from moderation.models.label import Answers
from moderation.queries.label_sheets import sheet_for
from moderation.queries.questions import QUESTIONS


@require_http_methods(["GET", "POST"])
def comment_labels(request: HttpRequest, pk: int) -> HttpResponse:
    comment = access.comment(access.signed_in(request), pk)
    return panel(request, comment, comment.thread)


@require_http_methods(["GET", "POST"])
def thread_labels(request: HttpRequest, pk: int) -> HttpResponse:
    thread = access.thread(access.signed_in(request), pk)
    return panel(request, thread, thread)


def posted_answers(request: HttpRequest, names: Iterable[str] = QUESTIONS) -> Answers:
    try:
        return {
            name: QUESTIONS[name].by_form_value[request.POST[name]] for name in names if name in request.POST
        }
    except KeyError as error:
        raise BadRequest("That is not one of the answers on offer.") from error


def panel(request: HttpRequest, item: Comment | Thread, thread: Thread) -> HttpResponse:
    user = access.signed_in(request)
    if request.method == "POST":
        try:
            if "reopen" in request.POST:
                access.require(user, thread.community_id, Role.ADMIN)
                settle_labels(user, item, {}, withdraw=request.POST.getlist("reopen"))
            else:
                access.require(user, thread.community_id, Role.MODERATOR)
                set_labels(user, item, posted_answers(request), withdraw=request.POST.getlist("withdraw"))
        except ValidationError as error:
            raise BadRequest(error.message) from error
    context = {
        "thread": thread,
        "comment": item if isinstance(item, Comment) else None,
        "sheet": sheet_for(user, item),
        "may_label": access.may(user, thread.community_id, Role.MODERATOR),
        "is_admin": access.may(user, thread.community_id, Role.ADMIN),
        "saved": request.method == "POST",
    }
    return render(request, "labels/panel.html", context)
