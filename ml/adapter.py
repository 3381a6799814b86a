"""One community's correction of the three models: a linear shift of their logits."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from ml.manifest import FORMAT_VERSION, MANIFEST, WEIGHTS, BundleError, read_versioned
from ml.outputs import COLUMN

# In logits. However careless the labels, a plain threat still reaches a moderator.
MOST_THREAT_LOWERING = 0.5


class AdapterManifest(BaseModel):
    format_version: int = FORMAT_VERSION
    version: str
    base_version: str


@dataclass(frozen=True)
class Adapter:
    version: str
    base_version: str
    comments: Tensor  # [features + 1, judged outputs]; the last row is the constant
    threads: Tensor  # [features + 1, collaboration and behaviours]

    def comment_shift(self, features: Tensor) -> Tensor:
        floor = features.new_full(self.comments.shape[1:], -float("inf"))
        floor[COLUMN["threat"]] = -MOST_THREAT_LOWERING
        return affine(features, self.comments).maximum(floor)

    def thread_shift(self, features: Tensor) -> Tensor:
        return affine(features, self.threads)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        save_file(
            {"comments": self.comments.contiguous(), "threads": self.threads.contiguous()}, folder / WEIGHTS
        )
        manifest = AdapterManifest(version=self.version, base_version=self.base_version)
        (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2))

    @classmethod
    def load(cls, folder: Path) -> "Adapter":
        manifest = read_versioned(folder / MANIFEST, AdapterManifest)
        try:
            weights = load_file(folder / WEIGHTS)
            return cls(
                manifest.version,
                manifest.base_version,
                weights["comments"].clone(),
                weights["threads"].clone(),
            )
        except (OSError, KeyError, SafetensorError) as error:
            raise BundleError(f"{folder / WEIGHTS} is not a community's model: {error}") from error


def affine(features: Tensor, weights: Tensor) -> Tensor:
    weights = weights.to(features.device)
    return features @ weights[:-1] + weights[-1]
