"""Which model serves a community. One transaction switches it, and workers ask before each batch."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from moderation.actions.audit import record
from moderation.actions.locks import lock_community
from moderation.actions.scoring import rescore
from moderation.models import Community, ModelVersion
from moderation.queries.model_versions import active_version, fits_shipped_model, rollback_target
from moderation.queries.promotion import warnings_against


@transaction.atomic
def promote(admin: User, version: ModelVersion, despite_warnings: bool = False) -> None:
    community = version.community
    lock_community(community)
    version.refresh_from_db()
    if version.status != ModelVersion.Status.READY:
        raise ValidationError(f"{version} has not finished training.")
    if not fits_shipped_model(version):
        raise ValidationError(f"{version} was trained on another release's model. Retrain instead.")
    if version.active:
        return
    warnings = warnings_against(version)
    if warnings and not despite_warnings:
        raise ValidationError(f"{version} was not promoted. {' '.join(warnings)}")
    version.replaced = active_version(community.pk)
    version.save(update_fields=["replaced"])
    _serve(community, version)
    summary = f"Promoted version {version.number}{' despite a warning' if warnings else ''}"
    record(admin, community, "model.promote", summary, version=version.pk, warnings=warnings)


@transaction.atomic
def roll_back(admin: User, version: ModelVersion, to_shipped: bool = False) -> None:
    """Names the version to leave, so that a double click goes back only once."""
    lock_community(version.community)
    version.refresh_from_db()
    if not version.active:
        return
    target = None if to_shipped else rollback_target(version)
    _serve(version.community, target)
    summary = f"Rolled back from version {version.number} to {str(target or 'the shipped model').lower()}"
    record(admin, version.community, "model.roll_back", summary, version=version.pk)


def _serve(community: Community, version: ModelVersion | None) -> None:
    community.model_versions.filter(active=True).update(active=False)
    if version:
        community.model_versions.filter(pk=version.pk).update(active=True, promoted_at=timezone.now())
    rescore(community)
