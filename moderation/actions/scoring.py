"""Asking for scores again."""

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from moderation.actions.locks import lock_threads
from moderation.models import Case, Comment, Community, Rescoring, ScoringFailure, Thread
from moderation.queries.portions import threads_holding
from moderation.wake import wake_scoring

# Few at a time, so that new comments never queue behind old ones.
RESCORED_AT_ONCE = 500


@transaction.atomic
def rescore(community: Community) -> None:
    """Scores the threads of its open cases again, in the background. Decided comments keep their scores."""
    newest = community.threads.aggregate(pk=Max("pk", default=0))["pk"]
    Rescoring.objects.update_or_create(community=community, defaults={"below_thread": newest + 1})
    wake_scoring()


def open_cases() -> QuerySet[Case]:
    return Case.objects.filter(Q(waiting__gt=0) | Q(escalated__gt=0))


def rescore_after_upgrade(model: str) -> None:
    outdated = open_cases().filter(thread__state__isnull=False).exclude(thread__state__model=model)
    for community in Community.objects.filter(pk__in=outdated.values("community"), rescoring=None):
        rescore(community)


@transaction.atomic
def continue_rescoring() -> None:
    if rescoring := Rescoring.objects.select_for_update().first():
        cases = open_cases().filter(community=rescoring.pk, pk__lt=rescoring.below_thread).order_by("-pk")
        sizes = cases.values_list("pk", "thread__comment_count")[:RESCORED_AT_ONCE]
        if threads := threads_holding(RESCORED_AT_ONCE, sizes):
            score_again(Comment.objects.filter(thread__in=threads))
            rescoring.below_thread = min(threads)
            rescoring.save()
        else:
            rescoring.delete()


@transaction.atomic
def score_again(comments: QuerySet[Comment]) -> int:
    """Their present scores stand until the new ones are saved."""
    lock_threads(Thread.objects.filter(pk__in=comments.values("thread_id")))
    wake_scoring()
    return comments.update(scoring=Comment.Scoring.WAITING)


@transaction.atomic
def retry_failures(failures: QuerySet[ScoringFailure]) -> int:
    count = score_again(Comment.objects.filter(pk__in=failures.values("pk"), scoring=Comment.Scoring.FAILED))
    failures.update(retry_at=None)
    return count
