"""Adapters in Django's storage, where every worker and the backup can reach them."""

import io
import zipfile
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from moderation.queries.model_versions import active_version
lazy from ml.adapter import Adapter


def active_adapter(community_id: int) -> Adapter | None:
    """Asks the database each time, so that a promotion needs no restart."""
    version = active_version(community_id)
    return load_adapter(str(version.file)) if version else None


@lru_cache(maxsize=32)
def load_adapter(name: str) -> Adapter:
    with default_storage.open(name) as file, zipfile.ZipFile(file) as archive, TemporaryDirectory() as folder:
        archive.extractall(folder)
        return Adapter.load(Path(folder))


def store_adapter(adapter: Adapter) -> str:
    """A name is never used twice, so a cached adapter is never stale."""
    packed = io.BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(packed, "w") as archive:
        adapter.save(Path(folder))
        for path in sorted(Path(folder).rglob("*")):
            archive.write(path, path.relative_to(folder))
    return default_storage.save(f"adapters/{uuid4().hex}.zip", ContentFile(packed.getvalue()))
