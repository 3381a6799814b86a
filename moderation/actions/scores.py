"""Saving what the models say of comments. Whatever changed while they were reading is left waiting."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from ml.conversation import CommentScores, ThreadScores
from moderation.actions.cases import update_cases
from moderation.actions.jobs import lock_comments
from moderation.actions.thread_scores import note_changes
from moderation.models import CaseItem, Comment, CommentScore, CommentState, Decision, Job, ScoringFailure
from moderation.models.score import MEASURES
from moderation.queries.scoring_input import Excerpt

# What failed for want of memory, storage or a download may well work later.
RETRY_DELAYS = [timedelta(minutes=1), timedelta(minutes=10), timedelta(hours=1), timedelta(hours=12)]


@transaction.atomic
def save_scores(results: Sequence[tuple[Excerpt, ThreadScores]], base_model: str) -> int:
    """Returns how many comments were saved."""
    read: dict[int, tuple[int, str, CommentScores]] = {}
    for excerpt, result in results:
        by_id = {scores.id: scores for scores in result.comments}
        read |= {row.pk: (row.revision, result.model, by_id[row.external_id]) for row in excerpt.comments}
    current = {pk: row for pk, row in lock_comments(read).items() if row.revision == read[pk][0]}
    # The rest were read only for the state that their replies need.
    waiting = [row for row in current.values() if row.scoring == Comment.Scoring.WAITING]
    seen = decided_on_their_scores(waiting)

    CommentState.objects.bulk_create(
        [
            CommentState(comment_id=pk, model=base_model, revision=row.revision, value=read[pk][2].state)
            for pk, row in current.items()
        ],
        update_conflicts=True,
        unique_fields=["comment"],
        update_fields=["model", "revision", "value"],
    )
    CommentScore.objects.bulk_create(
        [score_row(row.pk, *read[row.pk][1:]) for row in waiting if row.pk not in seen],
        update_conflicts=True,
        unique_fields=["comment"],
        update_fields=["model", "scored_at", *MEASURES, "explanation", "context"],
    )
    done = [row.pk for row in waiting]
    Comment.objects.filter(pk__in=done).update(scoring=Comment.Scoring.SCORED)
    Job.objects.filter(comment__in=current, kind=Job.Kind.SCORE).delete()
    ScoringFailure.objects.filter(comment__in=done).delete()
    touched = {row.thread_id for row in current.values()}
    note_changes(
        [(one.thread, result.state) for one, result in results if one.thread.pk in touched], base_model
    )
    update_cases(done)
    plan_explanations(done)
    return len(current)


def score_row(comment_id: int, model: str, scores: CommentScores) -> CommentScore:
    # Not model_dump, whose rounding could carry a score across a threshold.
    return CommentScore(
        comment_id=comment_id, model=model, **{name: getattr(scores, name) for name in MEASURES}
    )


def decided_on_their_scores(comments: list[Comment]) -> set[int]:
    """These keep the scores that the moderator saw, unless they were edited since."""
    edited_at = {row.pk: row.edited_at for row in comments}
    decisions = Decision.objects.filter(comment__in=edited_at, standing=True, comment__score__isnull=False)
    final = decisions.exclude(verdict=Decision.Verdict.ESCALATE).values_list("comment", "edited_at")
    return {pk for pk, version in final if version == edited_at[pk]}


def plan_explanations(comment_ids: list[int]) -> None:
    queued = CaseItem.objects.filter(comment__in=comment_ids, decision=None).values_list("pk", "severity")
    Job.objects.bulk_create(
        [Job(comment_id=pk, kind=Job.Kind.EXPLAIN, severity=severity) for pk, severity in queued],
        update_conflicts=True,
        unique_fields=["comment", "kind"],
        update_fields=["severity"],
    )


@transaction.atomic
def fail_comment(comment: Comment, reason: str, retry: bool) -> None:
    current = lock_comments([comment.pk]).get(comment.pk)
    if current is None or current.revision != comment.revision:
        return
    earlier = ScoringFailure.objects.filter(comment=comment).values_list("count", flat=True).first() or 0
    retry_at = timezone.now() + RETRY_DELAYS[earlier] if retry and earlier < len(RETRY_DELAYS) else None
    ScoringFailure(comment_id=comment.pk, reason=reason, count=earlier + 1, retry_at=retry_at).save()
    Comment.objects.filter(pk=comment.pk).update(scoring=Comment.Scoring.FAILED)
    Job.objects.filter(comment=comment).delete()
    update_cases([comment.pk])


@transaction.atomic
def save_explanation(job: Job, score: CommentScore) -> None:
    """If the comment was scored anew meanwhile, the job stays to be done again."""
    lock_comments([score.pk])
    unchanged = CommentScore.objects.filter(pk=score.pk, scored_at=score.scored_at)
    if unchanged.update(explanation=score.explanation, context=score.context):
        job.delete()
