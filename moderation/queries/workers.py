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
    threads = (
        Thread.objects.all() if communities is None else Thread.objects.filter(community__in=communities)
    )
    return ScoringStatus(count_waiting(threads), count_failed(threads), scoring_holdup())


def count_waiting(threads: QuerySet[Thread]) -> int:
    if not (backlog := waiting_comments()[:MOST_COUNTED].count()):
        return 0
    # A short backlog is read through. A huge one may all be another community's, so then the threads lead.
    among = (
        Q(thread__in=threads) if backlog == MOST_COUNTED else Exists(threads.filter(pk=OuterRef("thread")))
    )
    return waiting_comments().filter(among)[:MOST_COUNTED].count()


def count_failed(threads: QuerySet[Thread]) -> int:
    if not ScoringFailure.objects.exists():
        return 0
    # Not a join, which SQLite would begin from the community's every comment.
    among = Exists(threads.filter(pk=OuterRef("thread")))
    failed = Comment.objects.filter(among, pk=OuterRef("pk"), scoring=Comment.Scoring.FAILED)
    return ScoringFailure.objects.filter(Exists(failed))[:MOST_COUNTED].count()


def is_scored(thread: Thread) -> bool:
    """No comment is waiting, nor the thread's own scores, unless a long thread's are being put off."""
    return not (
        waiting_comments().filter(thread=thread).exists()
        or ThreadState.objects.filter(thread=thread, due_at__lte=timezone.now()).exists()
    )
