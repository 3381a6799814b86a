"""Stored scores, in the shape that `checkrail score` prints."""

from collections.abc import Mapping
from typing import Literal

from django.db.models import Exists, OuterRef

from ml.conversation import CommentScores
from ml.flags import flags_for, harm_level
from moderation.models import Comment, ScoringFailure, Thread
from moderation.queries.reasons import current_score
from moderation.queries.workers import is_scored

Status = Literal["waiting", "scored", "failed"]
STATUSES: dict[int, Status] = {
    Comment.Scoring.WAITING: "waiting",
    Comment.Scoring.SCORED: "scored",
    Comment.Scoring.FAILED: "failed",
}


def comment_scores(comment: Comment, thresholds: Mapping[str, float]) -> CommentScores:
    stored = current_score(comment)
    if stored is None:
        return CommentScores(id=comment.external_id)
    scores = stored.as_scores(comment.external_id)
    scores.flags = flags_for(scores, thresholds)
    scores.harm = harm_level(scores.harm_levels, thresholds) if scores.harm_levels else None
    if stored.explanation:
        explained = [flag for flag in scores.flags if flag in stored.explanation]
        scores.explanation = {flag: [*map(tuple, stored.explanation[flag])] for flag in explained} or None
        scores.context = stored.context or None
    return scores


def thread_status(thread: Thread) -> Status:
    if not is_scored(thread):
        return "waiting"
    # Failures are few, and a thread may be long.
    failed = Comment.objects.filter(pk=OuterRef("pk"), thread=thread, scoring=Comment.Scoring.FAILED)
    return "failed" if ScoringFailure.objects.filter(Exists(failed)).exists() else "scored"
