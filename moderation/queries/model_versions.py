from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from ml.manifest import Signature, read_manifest
from moderation.models import Community, Consensus, ModelVersion, RetrainingSchedule

FEWEST_LABELS = {Consensus.Use.TRAINING: 30, Consensus.Use.HELD_OUT: 10}
MOST_LABELS = {Consensus.Use.TRAINING: 6000, Consensus.Use.HELD_OUT: 2000}


def active_version(community_id: int) -> ModelVersion | None:
    """None means the shipped model. An adapter fits only the shipped model that it was trained on."""
    versions = ModelVersion.objects.filter(community=community_id, active=True)
    found = versions.defer("comparison", "losses").first()
    return found if found and fits_shipped_model(found) else None


def version_behind(community_id: int, signature: str) -> ModelVersion | None:
    """The version that signed a score, in use or not."""
    versions = ModelVersion.objects.filter(community=community_id).defer("comparison", "losses")
    return next(
        (each for each in versions if Signature.of(signature) == (each.base_version, each.name)), None
    )


def fits_shipped_model(version: ModelVersion) -> bool:
    return version.base_version == read_manifest().version


def rollback_target(version: ModelVersion) -> ModelVersion | None:
    return version.replaced if version.replaced and fits_shipped_model(version.replaced) else None


@dataclass(frozen=True)
class Readiness:
    """Counts stop at the most that a run uses."""

    training: int
    held_out: int

    @property
    def training_needed(self) -> int:
        return max(FEWEST_LABELS[Consensus.Use.TRAINING] - self.training, 0)

    @property
    def held_out_needed(self) -> int:
        return max(FEWEST_LABELS[Consensus.Use.HELD_OUT] - self.held_out, 0)

    @property
    def needed(self) -> int:
        return self.training_needed + self.held_out_needed


def labelled(community: Community, use: Consensus.Use) -> QuerySet[Consensus]:
    return community.consensuses.filter(use=use).order_by("-at")[: MOST_LABELS[use]]


def readiness(community: Community) -> Readiness:
    return Readiness(
        *(labelled(community, use).count() for use in (Consensus.Use.TRAINING, Consensus.Use.HELD_OUT))
    )


def retraining_due(community: Community) -> bool:
    """After an upgrade has replaced the model under its adapter, or by schedule if labels have changed."""
    versions = community.model_versions.defer("comparison", "losses")
    last, active = versions.first(), versions.filter(active=True).first()
    if last and active and not fits_shipped_model(active) and not fits_shipped_model(last):
        return True
    schedule = RetrainingSchedule.objects.filter(community=community).first()
    if not schedule or not last:
        return schedule is not None
    if last.started_at > timezone.now() - timedelta(days=schedule.days):
        return False
    changed = community.consensuses.filter(use=Consensus.Use.TRAINING, at__gt=last.started_at)
    return last.status != ModelVersion.Status.READY or changed.exists()
