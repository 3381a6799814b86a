"""Stored scores, in the shape that `checkrail score` prints."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, Literal, Self, cast

from django.db.models import Exists, F, OuterRef, QuerySet

from ml.flags import flags_for, harm_level
from moderation.models import Comment, ScoringFailure, Thread
from moderation.models.score import MEASURES
from moderation.queries.reasons import current_score
from moderation.queries.workers import is_scored

Status = Literal["waiting", "scored", "failed"]
STATUSES: dict[int, Status] = {
    Comment.Scoring.WAITING: "waiting",
    Comment.Scoring.SCORED: "scored",
    Comment.Scoring.FAILED: "failed",
}

SCORE_COLUMNS = {name: F(f"score__{name}") for name in (*MEASURES, "scored_at", "explanation", "context")}
SCORE_ROWS: QuerySet[Any] = Comment.objects.annotate(**SCORE_COLUMNS).values_list(
    "pk", "external_id", "scoring", "edited_at", *SCORE_COLUMNS, named=True
)


class CommentWithScore(SimpleNamespace):
    """Thousands of the two models are slow to make, and hold each other in memory until a full collection."""

    @property
    def score(self) -> Self | None:
        return self if self.scored_at else None


def as_comment(row: Any) -> Comment:
    """One of SCORE_ROWS, with all that `score_fields` reads."""
    return cast(Comment, CommentWithScore(**row._asdict()))


def score_fields(comment: Comment, thresholds: Mapping[str, float]) -> dict[str, Any]:
    """Those of `ml.conversation.CommentScores`."""
    if (stored := current_score(comment)) is None:
        return {"id": comment.external_id, "flags": []}
    flags = flags_for(stored, thresholds)
    words = stored.explanation or {}
    return {
        "id": comment.external_id,
        **{name: getattr(stored, name) for name in MEASURES},
        "flags": flags,
        "harm": harm_level(stored.harm_levels, thresholds) if stored.harm_levels else None,
        "explanation": {flag: words[flag] for flag in flags if flag in words} or None,
        "context": (words and stored.context) or None,
    }


def thread_status(thread: Thread) -> Status:
    if not is_scored(thread):
        return "waiting"
    # Failures are few, and a thread may be long.
    failed = Comment.objects.filter(pk=OuterRef("pk"), thread=thread, scoring=Comment.Scoring.FAILED)
    return "failed" if ScoringFailure.objects.filter(Exists(failed)).exists() else "scored"
