"""What the scoring worker does next. It looks for live work between any two pieces of other work."""

import time
from collections.abc import Iterator
from itertools import chain

from celery import shared_task
from celery.worker import state as celery_state
from django.db.models import QuerySet
from django.utils import timezone

from moderation.actions import jobs
from moderation.actions.scores import fail_comment
from moderation.actions.scoring import continue_rescoring, retry_failures
from moderation.models import Comment, Job, Rescoring, ScoringFailure
from moderation.queries.scoring_plan import end_of_backlog, plan
from moderation.queries.workers import scoring_workers, waiting_comments
from moderation.right_of_way import is_importing
from moderation.tasks.captions import caption_image, uncaptioned
from moderation.tasks.collaboration import due_threads, judge_threads
from moderation.tasks.explanations import explain_first, explanations_to_make, wanted_explanations
from moderation.tasks.heartbeat import pulse, worker_name
from moderation.tasks.scorer import loaded_scorer
from moderation.tasks.slices import score_slice, slices
from moderation.wake import MOST_LIVE, SCORE_BACKLOG, SCORE_LIVE, wake

TURN_SECONDS = 10
PLANNED_AT_ONCE = 2000
# After the first death a comment is scored alone, so the later ones are its own doing.
MOST_DEATHS = 3
LULL_SECONDS = 3
# During an import the backlog gets one piece of work so often, so that nothing waits for its end.
GIVE_WAY_SECONDS = 8


@shared_task
def score_live() -> None:
    jobs.release_claims(worker_name())
    do_live_work()


@shared_task
def score_backlog() -> None:
    jobs.release_claims(worker_name())
    if time.monotonic() < pulse.gave_way_at + GIVE_WAY_SECONDS and is_importing():
        return
    deadline = time.monotonic() + TURN_SECONDS
    pulse.busy = True
    try:
        do_live_work()
        for _ in backlog():
            do_live_work()
            if is_importing():
                pulse.gave_way_at = time.monotonic()
                return
            if stopping() or time.monotonic() > deadline:
                wake(SCORE_BACKLOG)
                return
    finally:
        pulse.busy = False


def stopping() -> bool:
    return celery_state.should_stop is not None


def backlog() -> Iterator[None]:
    """Yields after each piece of work. The rest is taken up only while no comment can be scored."""
    while True:
        scored = False
        for newest in (pulse.newest_next, not pulse.newest_next):
            # Both ends in turn: a small upload need not wait for a huge one, and nothing waits for ever.
            pulse.newest_next = not newest
            threads = plan(end_of_backlog(newest, PLANNED_AT_ONCE), loaded_scorer().version, PLANNED_AT_ONCE)
            for steps in slices(chain.from_iterable(threads)):
                if score_slice(steps):
                    scored = True
                    judge_threads()
                    yield
        if not scored:
            if not (judge_threads() or caption_image() or feed_rescoring() or explain_in_a_lull()):
                return
            yield


def explain_in_a_lull() -> bool:
    """An explanation cannot be interrupted, so none that nobody asked for starts amid live comments."""
    return time.monotonic() > pulse.live_at + LULL_SECONDS and explain_first(explanations_to_make())


def feed_rescoring() -> bool:
    if feeding := Rescoring.objects.exists() and not waiting_comments().exists():
        continue_rescoring()
    return feeding


def live_comments() -> QuerySet[Comment]:
    hurried = jobs.free_jobs(Job.Kind.SCORE).filter(
        wanted_at__isnull=False, comment__scoring=Comment.Scoring.WAITING
    )
    oldest = hurried.order_by("wanted_at").values_list("comment", flat=True)[:MOST_LIVE]
    return waiting_comments().filter(pk__in=list(oldest))


def do_live_work() -> None:
    while not stopping() and (score_live_comments() or explain_first(wanted_explanations())):
        pass


def score_live_comments() -> bool:
    steps = []
    progress = False
    for thread in plan(live_comments(), loaded_scorer().version, MOST_LIVE):
        if len(thread) > 2 * MOST_LIVE:  # It hangs from a long chain that is still in the backlog.
            jobs.stop_hurrying([step.pk for step in thread])
            wake(SCORE_BACKLOG)
            progress = True
        else:
            steps += thread
    if scored := sum(score_slice(part) for part in slices(steps)):
        judge_threads()
        pulse.live_at = time.monotonic()
        if not pulse.busy:
            wake(SCORE_BACKLOG)  # for their images' captions
    return progress or bool(scored)


def wake_overdue() -> None:
    if abandoned := list(jobs.abandoned_jobs().select_related("comment")):
        for job in abandoned:
            if job.kind == Job.Kind.SCORE and job.deaths + 1 >= MOST_DEATHS:
                fail_comment(job.comment, "Scoring it stopped the worker each time.", retry=False)
        jobs.free_abandoned_jobs(abandoned)
    jobs.drop_finished_jobs()
    if (due := ScoringFailure.objects.filter(retry_at__lte=timezone.now())).exists():
        retry_failures(due)

    # A worker that starts looks for work by itself, so messages need not pile up while there is none.
    idle = [worker for worker in scoring_workers() if not (worker.busy or worker.holdup)]
    if idle and (live_comments().exists() or wanted_explanations().exists()):
        wake(SCORE_LIVE)
    work = (waiting_comments(), due_threads(), uncaptioned(), Rescoring.objects.all(), explanations_to_make())
    if idle and any(kind.exists() for kind in work):
        for _ in idle:
            wake(SCORE_BACKLOG)
