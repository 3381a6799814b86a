"""Whether comments are being scored, and how far behind that is."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from moderation.models import Comment, Community, ScoringFailure, Thread, ThreadState, Worker

QUEUES = ("interactive", "bulk", "imports", "training", "errands")
SCORING_QUEUES = frozenset({"interactive", "bulk"})
# Counting further would make a page's cost grow with the backlog.
MOST_COUNTED = 10_000


def living_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - timedelta(seconds=settings.WORKER_SILENCE))


def is_living(name: str) -> bool:
    return living_workers().filter(name=name).exists()


def scoring_workers() -> list[Worker]:
    return [worker for worker in living_workers() if SCORING_QUEUES.intersection(worker.queues)]


def waiting_comments() -> QuerySet[Comment]:
    return Comment.objects.filter(scoring=Comment.Scoring.WAITING)


@dataclass(frozen=True)
class ScoringStatus:
    waiting: int
    failed: int
    # Why nothing is being scored, as a sentence for people; blank when all is well.
    holdup: str

    @property
    def waiting_text(self) -> str:
        return f"{self.waiting:,}{'+' if self.waiting >= MOST_COUNTED else ''}"


def scoring_holdup() -> str:
    holdups = [worker.holdup for worker in scoring_workers()]
    return min(holdups, key=len, default="No scoring worker is running. Comments wait until one starts.")


def scoring_status(communities: QuerySet[Community] | None = None) -> ScoringStatus:
    waiting, failed = waiting_comments(), Comment.objects.filter(scoring=Comment.Scoring.FAILED)
    if communities is not None:
        # Another community's huge backlog must not be read through, so then the threads lead the way.
        threads = Thread.objects.filter(community__in=communities)
        is_huge = waiting[MOST_COUNTED:].exists()
        waiting = waiting.filter(Q(thread__in=threads) if is_huge else Q(thread__community__in=communities))
        failed = failed.filter(thread__community__in=communities)
    # Not a join, which SQLite would begin from the community's every comment.
    failures = ScoringFailure.objects.filter(Exists(failed.filter(pk=OuterRef("pk"))))
    return ScoringStatus(waiting[:MOST_COUNTED].count(), failures[:MOST_COUNTED].count(), scoring_holdup())


def is_scored(thread: Thread) -> bool:
    """No comment is waiting, nor the thread's own scores, unless a long thread's are being put off."""
    return not (
        waiting_comments().filter(thread=thread).exists()
        or ThreadState.objects.filter(thread=thread, due_at__lte=timezone.now()).exists()
    )
