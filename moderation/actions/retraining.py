"""A run's life. It writes only its own row, so whatever befalls it, the model in use serves on."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from ml.manifest import read_manifest
from moderation.actions.audit import record
from moderation.actions.locks import lock_community
from moderation.models import Community, ModelVersion, RetrainingSchedule
from moderation.queries.model_versions import readiness
from moderation.queries.workers import is_living
from moderation.wake import wake

Status = ModelVersion.Status

RETRAIN = "moderation.tasks.retraining.retrain"
MOST_ATTEMPTS = 3


@transaction.atomic
def start_retraining(user: User | None, community: Community) -> ModelVersion:
    """Gives the run already under way, if there is one."""
    lock_community(community)
    versions = community.model_versions
    if running := versions.filter(status__in=ModelVersion.UNFINISHED).first():
        return running
    if needed := readiness(community).needed:
        raise ValidationError(f"Retraining needs more labels: at least {needed}.")
    number = versions.aggregate(last=Max("number", default=0))["last"] + 1
    version = versions.create(number=number, started_by=user, base_version=read_manifest().version)
    record(user, community, "model.retrain", f"Started training version {number}", version=version.pk)
    wake(RETRAIN, version.pk)
    return version


@transaction.atomic
def cancel_retraining(user: User, version: ModelVersion) -> bool:
    unfinished = ModelVersion.objects.filter(pk=version.pk, status__in=ModelVersion.UNFINISHED)
    if cancelled := unfinished.update(status=Status.CANCELLED, finished_at=timezone.now()):
        summary = f"Cancelled training version {version.number}"
        record(user, version.community, "model.cancel", summary, version=version.pk)
    return bool(cancelled)


@transaction.atomic
def schedule_retraining(user: User, community: Community, days: int | None) -> None:
    if days:
        schedule, _ = RetrainingSchedule.objects.update_or_create(
            community=community, defaults={"days": days}
        )
        summary = f"Set retraining to run {str(schedule).lower()}"
    else:
        RetrainingSchedule.objects.filter(community=community).delete()
        summary = "Turned scheduled retraining off"
    record(user, community, "model.schedule", summary, days=days)


@transaction.atomic
def claim_run(pk: int, worker: str) -> ModelVersion | None:
    waiting = ModelVersion.objects.filter(pk=pk, status=Status.WAITING)
    if waiting.update(status=Status.TRAINING, worker=worker, attempt=F("attempt") + 1, progress=0, losses=[]):
        return ModelVersion.objects.select_related("community").get(pk=pk)
    return None


def update_run(version: ModelVersion, **fields: object) -> bool:
    """False once the run is cancelled or belongs to another worker."""
    ours = ModelVersion.objects.filter(pk=version.pk, status=Status.TRAINING, attempt=version.attempt)
    return bool(ours.update(**fields))


def fail_run(version: ModelVersion, error: str) -> None:
    update_run(version, status=Status.FAILED, error=error, finished_at=timezone.now())


def revive_runs() -> None:
    """Hands out again the runs whose worker died or whose message was lost."""
    now = timezone.now()
    for version in ModelVersion.objects.filter(status__in=ModelVersion.UNFINISHED):
        if version.status == Status.WAITING:
            if version.woken_at < now - timedelta(seconds=settings.WORKER_SILENCE):
                ModelVersion.objects.filter(pk=version.pk).update(woken_at=now)
                wake(RETRAIN, version.pk)
        elif is_living(version.worker):
            continue
        elif version.attempt >= MOST_ATTEMPTS:
            fail_run(version, f"The worker stopped {MOST_ATTEMPTS} times while training. It may lack memory.")
        elif update_run(version, status=Status.WAITING, woken_at=now):
            wake(RETRAIN, version.pk)
