"""The labelling queue, and the estimate of misses that comes from it."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from moderation import access
from moderation.actions.labelling import answer_request, draw_round, skip_request
from moderation.models import LabelRequest, Role
from moderation.queries.cards import blurs_all_images
from moderation.queries.label_sheets import blank_rows
from moderation.queries.labelling import earlier_comments, open_requests
from moderation.queries.misses import estimate_misses
from moderation.queries.model_versions import readiness
from moderation.queries.questions import COMMENT_QUESTIONS
from moderation.views.labels import posted_answers
from moderation.views.learning_scope import back_to, one_community
from moderation.views.scope import scope_of


@require_safe
def labelling(request: HttpRequest) -> HttpResponse:
    community, context = one_community(request)
    if community:
        waiting = open_requests(community, access.signed_in(request))
        if context["may_label"] and (first := waiting.select_related("comment__thread").first()):
            comment = first.comment
            context |= {
                "label_request": first,
                "left": waiting.count(),
                "comment": comment,
                "images": comment.attachments.select_related("image"),
                "post_images": comment.thread.attachments.filter(comment=None).select_related("image"),
                "blur_all": blurs_all_images(access.signed_in(request)),
                "earlier": earlier_comments(comment),
                "rows": blank_rows(),
            }
        else:
            context |= {"readiness": readiness(community), "misses": estimate_misses(community)}
    return render(request, "labels/labelling.html", context)


@require_POST
def start_round(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    if not draw_round(user, access.community(user, pk, Role.MODERATOR)):
        messages.info(
            request, "No scored comment is left to label. Import more threads, or wait for scoring."
        )
    return back_to("labelling", pk)


@require_POST
def answer(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    offered = LabelRequest.objects.filter(user=user) | LabelRequest.objects.filter(
        purpose=LabelRequest.Purpose.SECOND_OPINION
    )
    asked = access.owned(user, offered, pk, Role.MODERATOR)
    if "skip" in request.POST:
        skip_request(user, asked)
    elif request.POST.get("edits") != str(asked.comment.earlier_texts.count()):
        messages.warning(request, "The comment was edited while you read it. Please label the new text.")
    else:
        try:
            answer_request(user, asked, posted_answers(request, [each.name for each in COMMENT_QUESTIONS]))
        except ValidationError as error:
            messages.error(request, error.message)
    return back_to("labelling", asked.community_id)


@require_safe
def misses(request: HttpRequest) -> HttpResponse:
    shown = scope_of(request).shown
    checked = LabelRequest.objects.filter(community__in=shown, purpose=LabelRequest.Purpose.RANDOM)
    sampled = set(checked.values_list("community", flat=True).distinct())
    estimates = [estimate_misses(community) for community in shown if community.pk in sampled]
    return render(request, "labels/misses.html", {"estimates": estimates})
