from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from moderation import access
from moderation.actions.labelling import ask_second_opinions
from moderation.actions.labels import settle_labels
from moderation.models import Comment, Role, Thread
from moderation.queries.agreement import agreement
from moderation.queries.disagreements import MOST_COUNTED, count_disagreements, disagreements
from moderation.views.labels import posted_answers
from moderation.views.learning_scope import back_to, one_community

SAMPLE_SIZES = ("10", "25", "50", "100")


@require_safe
def agreement_page(request: HttpRequest) -> HttpResponse:
    community, context = one_community(request)
    if community:
        context |= {
            "agreement": agreement(community),
            "disagreements": disagreements(community, access.signed_in(request)),
            "disputed": count_disagreements(community),
            "most_counted": MOST_COUNTED,
            "opinions_wanted": community.label_requests.filter(user=None, closed_at=None).count(),
            "sample_sizes": SAMPLE_SIZES,
        }
    return render(request, "labels/agreement.html", context)


@require_POST
def second_opinions(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    community = access.community(user, pk, Role.MODERATOR)
    if request.POST.get("count") not in SAMPLE_SIZES:
        raise BadRequest("Choose one of the sample sizes on offer.")
    if asked := ask_second_opinions(user, community, int(request.POST["count"])):
        messages.success(request, f"Other moderators will find {asked} comment{pluralize(asked)} to label.")
    else:
        messages.info(request, "No comment has just one moderator's labels. Label some first.")
    return back_to("agreement", pk)


@require_POST
def settle_comment(request: HttpRequest, pk: int) -> HttpResponse:
    comment = access.comment(access.signed_in(request), pk, Role.ADMIN)
    return settle(request, comment, comment.thread.community_id)


@require_POST
def settle_thread(request: HttpRequest, pk: int) -> HttpResponse:
    thread = access.thread(access.signed_in(request), pk, Role.ADMIN)
    return settle(request, thread, thread.community_id)


def settle(request: HttpRequest, item: Comment | Thread, community_id: int) -> HttpResponse:
    try:
        settle_labels(access.signed_in(request), item, posted_answers(request))
    except ValidationError as error:
        raise BadRequest(error.message) from error
    messages.success(request, "Settled. To reopen it, open the item's labels.")
    return back_to("agreement", community_id)
