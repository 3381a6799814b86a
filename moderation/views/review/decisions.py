from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from moderation import access
from moderation.actions.decisions import MOST_AT_ONCE, Outcome, Refusal, decide, undo
from moderation.models import Comment, Decision, Role, Rule
from moderation.queries import bulk
from moderation.queries.decisions import stamp
from moderation.views.review.parameters import key, keys

PREVIEW_LENGTH = 400
PREVIEWED = (
    *("author", "text", "edited_at"),
    *("thread__community", "thread__title", "thread__label"),
    *("item__reasons", "item__decision__id"),
)
RELATED = {"author": bulk.by_same_author, "similar": bulk.near_identical}


def decidable(user: User, ids: list[int]) -> list[Comment]:
    comments = Comment.objects.filter(pk__in=ids).select_related("thread")
    found = list(access.visible(user, comments, Role.MODERATOR, "thread__community"))
    for missing in set(ids) - {comment.pk for comment in found}:
        access.comment(user, missing, Role.MODERATOR)  # Raises the fitting refusal.
    if not found:
        raise BadRequest("No comment was chosen.")
    return found


def refusal_text(refusal: Refusal) -> str:
    if standing := refusal.standing:
        rule = f" under rule {standing.rule_number}" if standing.rule_number else ""
        return f"{standing.by} has already {standing.get_verdict_display().lower()} that comment{rule}."
    return "That comment changed while you were reading it. Read it again, then decide."


def outcome_text(outcome: Outcome) -> str:
    made, refused = outcome.made, outcome.refused
    if len(made) + len(refused) == 1:
        return f"{made[0]}." if made else refusal_text(refused[0])
    done = f"{made[0]}: {len(made)} comment{'s' * (len(made) > 1)}. " if made else ""
    return f"{done}{len(refused)} had been decided or edited meanwhile." if refused else done.strip()


@require_POST
def make(request: HttpRequest) -> JsonResponse:
    """Each comment comes as `key:stamp`, and the decision as a verdict or `remove:rule's key`."""
    user = access.signed_in(request)
    pairs = [value.partition(":") for value in request.POST.getlist("comment") if value[:1].isdecimal()]
    seen = dict(zip(keys(pk for pk, _, _ in pairs), (seen for _, _, seen in pairs), strict=True))
    comments = decidable(user, list(seen))
    verdict, _, rule_key = request.POST.get("decision", "").partition(":")
    rule = access.owned(user, Rule.objects.all(), key(rule_key)) if rule_key else None
    try:
        outcome = decide(
            user, comments, Decision.Verdict(verdict), rule, request.POST.get("note", "").strip(), seen
        )
    except ValueError as error:
        return JsonResponse({"message": str(error)}, status=400)
    return JsonResponse(
        {
            "message": outcome_text(outcome),
            "batch": outcome.batch if outcome.made else None,
            "refused": [refusal.comment.pk for refusal in outcome.refused],
            "made": len(outcome.made),
        }
    )


class UndoForm(forms.Form):
    batch = forms.UUIDField(required=False)


@require_POST
def take_back(request: HttpRequest) -> JsonResponse:
    """Undoes one's own batch, or anyone's single decision."""
    user = access.signed_in(request)
    form = UndoForm(request.POST)
    if form.is_valid() and form.cleaned_data["batch"]:
        own = Decision.objects.filter(batch=form.cleaned_data["batch"], by=user)
        decisions = list(access.visible(user, own, Role.MODERATOR))
    else:
        decisions = [
            access.owned(user, Decision.objects.all(), key(request.POST.get("decision")), Role.MODERATOR)
        ]
    undone = undo(user, decisions)
    message = f"Undid {len(undone)} decisions." if len(undone) > 1 else "Undone."
    return JsonResponse(
        {
            "message": message if undone else "That decision no longer stands, so nothing was undone.",
            "comments": [{"comment": one.comment_id, "thread": one.comment.thread_id} for one in undone],
        }
    )


def preview_row(comment: Comment) -> dict[str, str]:
    """Plain strings, since a template takes long over 500 rows of anything else."""
    item = getattr(comment, "item", None)
    return {
        "value": f"{comment.pk}:{stamp(comment, item and item.decision)}",
        "reason": item.reason if item else "",
        "author": comment.author,
        "thread": str(comment.thread)[:100],
        "text": comment.text[:PREVIEW_LENGTH] + "…" * (len(comment.text) > PREVIEW_LENGTH),
    }


@require_POST
def preview(request: HttpRequest) -> HttpResponse:
    chosen = decidable(access.signed_in(request), keys(request.POST.getlist("comment")))
    kind = request.POST.get("kind", "")
    if kind in RELATED:
        covered = RELATED[kind](chosen[0])
    else:
        covered = bulk.undecided(Comment.objects.filter(pk__in=[one.pk for one in chosen])).order_by("pk")
    comments = list(covered.select_related("thread", "item__decision").only(*PREVIEWED)[: MOST_AT_ONCE + 1])
    communities = {comment.thread.community_id for comment in comments}
    context = {
        "kind": kind,
        "author": chosen[0].author,
        "covered": [preview_row(one) for one in comments[:MOST_AT_ONCE]],
        "has_more": len(comments) > MOST_AT_ONCE,
        "rules": Rule.objects.filter(community__in=communities) if len(communities) == 1 else [],
    }
    return render(request, "review/_preview.html", context)
