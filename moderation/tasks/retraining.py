import logging
import math
import time
from collections.abc import Iterator
from contextlib import suppress

from celery import shared_task
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone

from ml.manifest import BundleError
from moderation.actions.retraining import claim_run, fail_run, revive_runs, start_retraining, update_run
from moderation.models import Community, Consensus, ModelVersion
from moderation.queries.conversations import open_image
from moderation.queries.lessons import lessons
from moderation.queries.model_versions import active_version, retraining_due
from moderation.queries.thresholds import thresholds_for
from moderation.tasks.adapters import load_adapter, store_adapter
from moderation.tasks.comparing import Judged, compare, judge
from moderation.tasks.heartbeat import worker_name
from moderation.tasks.scorer import loaded_scorer
lazy from ml.scorer import Scorer
lazy from ml.training.adapt import adapt

log = logging.getLogger(__name__)

TRAINING_SHARE = 0.7
SECONDS_BETWEEN_REPORTS = 1
LOSS_POINTS = 200
THREADS_AT_ONCE = 20


class Stopped(Exception):
    """The run was cancelled, or handed to another worker."""


class Progress:
    def __init__(self, version: ModelVersion) -> None:
        self.version = version
        self.losses: list[float] = []
        self.reported_at = -math.inf

    def report(self, done: float, loss: float | None = None) -> None:
        if loss is not None and math.isfinite(loss):
            self.losses.append(round(loss, 5))
        if time.monotonic() - self.reported_at >= SECONDS_BETWEEN_REPORTS:
            self.save(progress=done)

    def save(self, **fields: object) -> None:
        self.reported_at = time.monotonic()
        thinned = self.losses[:: len(self.losses) // LOSS_POINTS + 1]
        if not update_run(self.version, losses=thinned, **fields):
            raise Stopped


@shared_task
def retrain(pk: int) -> None:
    if (version := claim_run(pk, worker_name())) is None:
        return
    try:
        train_and_compare(version, loaded_scorer())
    except Stopped:
        log.info("Training of %s was stopped.", version.name)
    except Exception as error:
        log.exception("Training of %s failed.", version.name)
        cause = (
            "The models could not be loaded." if isinstance(error, BundleError) else "Something went wrong."
        )
        fail_run(version, f"{cause} The server's log has the details.")


def train_and_compare(version: ModelVersion, scorer: Scorer) -> None:
    progress = Progress(version)
    training = list(lessons(version.community, Consensus.Use.TRAINING, scorer.version))
    adapter = adapt(
        scorer,
        [lesson.conversation for lesson in training],
        version.name,
        open_image=open_image,
        progress=lambda done, loss: progress.report(done * TRAINING_SHARE, loss),
        known=[lesson.known for lesson in training],
    )
    file = store_adapter(adapter)
    try:
        current = active_version(version.community_id)
        comparison = compare(judge_held_out(scorer, current, file, progress))
        progress.save(
            status=ModelVersion.Status.READY,
            progress=1,
            finished_at=timezone.now(),
            file=file,
            base_version=adapter.base_version,
            trained_on=sum(len(lesson.answers) for lesson in training),
            compared_with=current,
            comparison=comparison.model_dump(mode="json"),
        )
    except Exception:
        if not ModelVersion.objects.filter(file=file).exists():
            default_storage.delete(file)
        raise


def judge_held_out(
    scorer: Scorer, current: ModelVersion | None, file: str, progress: Progress
) -> Iterator[Judged]:
    """The candidate is read back from storage, so the very file that would serve is the one judged."""
    community = progress.version.community
    adapters = (load_adapter(str(current.file)) if current else None, load_adapter(file))
    held_out = list(lessons(community, Consensus.Use.HELD_OUT, scorer.version))
    for start in range(0, len(held_out), THREADS_AT_ONCE):
        progress.report(TRAINING_SHARE + (1 - TRAINING_SHARE) * start / len(held_out))
        batch = held_out[start : start + THREADS_AT_ONCE]
        threads, known = [each.conversation for each in batch], [each.known for each in batch]
        whole = any(None in each.answers for each in batch)
        before, after = (
            scorer.score(threads, open_image, known, each, collaboration=whole) for each in adapters
        )
        for lesson, old, new in zip(batch, before, after, strict=True):
            yield from judge(lesson, old, new, thresholds_for(community))


def wake_overdue() -> None:
    revive_runs()
    concerned = Community.objects.filter(Q(schedule__isnull=False) | Q(model_versions__active=True))
    for community in concerned.distinct():
        if retraining_due(community):
            with suppress(ValidationError):  # too few labels as yet
                start_retraining(None, community)
