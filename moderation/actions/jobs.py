"""Claims on comments, which keep workers apart and tell which comment a dead worker had in hand."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import F, QuerySet

from moderation.actions.locks import lock_threads
from moderation.models import Comment, Job, Thread
from moderation.queries.workers import living_workers


def lock_comments(comment_ids: Collection[int]) -> dict[int, Comment]:
    comments = Comment.objects.filter(pk__in=comment_ids)
    lock_threads(Thread.objects.filter(pk__in=comments.values("thread_id")))
    rows = comments.order_by("pk").select_for_update(no_key=True)
    return {row.pk: row for row in rows.only("thread_id", "revision", "scoring", "edited_at")}


def free_jobs(kind: Job.Kind) -> QuerySet[Job]:
    return Job.objects.filter(claimed_by="", kind=kind)


@transaction.atomic
def claim_comments(worker: str, comment_ids: Collection[int]) -> set[int]:
    existing = list(lock_comments(comment_ids))
    Job.objects.bulk_create(
        [Job(comment_id=pk, kind=Job.Kind.SCORE) for pk in existing], ignore_conflicts=True
    )
    jobs = Job.objects.filter(comment__in=existing, kind=Job.Kind.SCORE)
    jobs.filter(claimed_by="").update(claimed_by=worker)
    return set(jobs.filter(claimed_by=worker).values_list("comment", flat=True))


def claim_job(worker: str, job: Job) -> bool:
    return bool(Job.objects.filter(pk=job.pk, claimed_by="").update(claimed_by=worker))


def release_claims(worker: str) -> None:
    held = Job.objects.filter(claimed_by=worker)
    if held.exists():  # On SQLite even an update of nothing waits its turn to write.
        held.update(claimed_by="")


def stop_hurrying(comment_ids: Collection[int]) -> None:
    Job.objects.filter(comment__in=comment_ids, kind=Job.Kind.SCORE).update(wanted_at=None)


def abandoned_jobs() -> QuerySet[Job]:
    return Job.objects.filter(claimed_by__gt="").exclude(claimed_by__in=living_workers().values("name"))


def free_abandoned_jobs(jobs: list[Job]) -> None:
    abandoned_jobs().filter(pk__in=[job.pk for job in jobs]).update(claimed_by="", deaths=F("deaths") + 1)


def drop_finished_jobs() -> None:
    """A comment can be hurried just as a worker finishes it."""
    finished = free_jobs(Job.Kind.SCORE).exclude(comment__scoring=Comment.Scoring.WAITING).filter(deaths=0)
    if finished.exists():
        finished.delete()
