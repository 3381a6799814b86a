"""What a bundle says about itself. Needs no torch, so the web process may read it."""

import json
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

FORMAT_VERSION = 1
MANIFEST, WEIGHTS = "manifest.json", "weights.safetensors"
SHIPPED = Path(__file__).parent / "weights"


class BundleError(Exception):
    """A bundle or an encoder cannot be used. The message says what to do."""


class EncoderRecord(BaseModel):
    name: str
    sha256: str


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    version: str
    licence: str
    seed: int
    encoders: dict[str, EncoderRecord]
    thresholds: dict[str, float]
    concepts: list[str] = []
    weights_sha256: str


def bundle_folder() -> Path:
    return Path(os.environ.get("CHECKRAIL_BUNDLE") or SHIPPED)


def read_versioned[M: BaseModel](path: Path, shape: type[M]) -> M:
    try:
        fields = json.loads(path.read_bytes())
        if (found := fields["format_version"]) > FORMAT_VERSION:
            raise BundleError(
                f"{path} has format {found}; this Checkrail reads up to {FORMAT_VERSION}. Upgrade."
            )
        return shape.model_validate(fields)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise BundleError(f"{path} is not a model's manifest: {error}") from error


@cache
def shipped_manifest() -> Manifest:
    return read_versioned(SHIPPED / MANIFEST, Manifest)


def read_manifest(folder: Path | None = None) -> Manifest:
    folder = folder or bundle_folder()
    return shipped_manifest() if folder == SHIPPED else read_versioned(folder / MANIFEST, Manifest)


class Signature(NamedTuple):
    """What every score is signed with: a bundle's version, and that of a community's correction of it."""

    base: str
    adapter: str = ""

    def __str__(self) -> str:
        return "+".join(filter(None, self))

    @classmethod
    def of(cls, written: str) -> Signature:
        return cls(*written.split("+", 1))
