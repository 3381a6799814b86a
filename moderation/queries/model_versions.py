from ml.manifest import read_manifest
from moderation.models import ModelVersion


def active_version(community_id: int) -> ModelVersion | None:
    """None means the shipped model. An adapter fits only the shipped model that it was trained on."""
    versions = ModelVersion.objects.filter(community=community_id, active=True)
    found = versions.defer("comparison", "losses").first()
    return found if found and fits_shipped_model(found) else None


def fits_shipped_model(version: ModelVersion) -> bool:
    return version.base_version == read_manifest().version
