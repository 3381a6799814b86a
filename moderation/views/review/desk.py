"""What the queue and the thread page share: a thread's comments with a cursor, and the details beside it."""

from typing import Any

from django.contrib.auth.models import User

from moderation import access
from moderation.charts import forecast_lines
from moderation.models import Role, Thread
from moderation.queries import inspection
from moderation.queries.cards import Card, blurs_all_images
from moderation.queries.outline import Outline
from moderation.queries.workers import scoring_holdup
from moderation.wake import want_explanation


def viewing(user: User, thread: Thread) -> dict[str, Any]:
    return {
        "thread": thread,
        "may_decide": access.may(user, thread.community_id, Role.MODERATOR),
        "blur_all": blurs_all_images(user),
    }


def details(card: Card, outline: Outline | None = None) -> dict[str, Any]:
    """With an outline, they include the forecast along the comment's branch."""
    comment = card.comment
    if card.lacks_words:
        want_explanation(comment.pk)
    context = {
        "card": card,
        "evidence": inspection.evidence(card),
        "scores": card.score and card.unscored in ("", "partial") and inspection.score_groups(card.score),
        "record": inspection.author_record(comment),
        "holdup": scoring_holdup() if card.lacks_words or card.unscored == "waiting" else "",
        "earlier_texts": comment.earlier_texts.order_by("-pk")[:3] if comment.edited_at else [],
        "decisions": comment.decisions.filter(standing=False)
        .select_related("by", "undone_by")
        .order_by("-pk")[:5],
    }
    if "reported" in card.human_reasons:
        context |= {"reports": comment.reports.order_by("-pk")[:5], "report_count": comment.reports.count()}
    if outline:
        branch = inspection.branch_through(comment, outline)
        if any(forecast for _, forecast in branch.steps):
            context["forecast"] = forecast_lines(branch.steps, branch.first, branch.here)
    return context
