"""One community's correction of the three models: a shift of their logits, by features and by cues."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.torch import load, save_file
from torch import Tensor

from ml.manifest import FORMAT_VERSION, MANIFEST, WEIGHTS, BundleError, read_versioned
from ml.outputs import COLUMN, JUDGED
from ml.text.cues import cues_in
from ml.text.words import Word

Shift = Callable[[Tensor], Tensor]  # from comments' features to the change in their logits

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
    cues: dict[int, Tensor]  # [judged outputs] each

    def word_shifts(self, words: Sequence[Word]) -> Tensor:
        """[words, judged outputs]. A cue counts once, shared among the words that carry it."""
        shifts = torch.zeros(len(words), len(JUDGED))
        for cue, places in cues_in(words).items():
            if cue in self.cues:
                shifts[places] += self.cues[cue] / len(set(places))
        return shifts

    def comment_shift(self, cued: Tensor) -> Shift:
        """`cued` is the sum of each comment's `word_shifts`."""
        floor = torch.full(self.comments.shape[1:], -torch.inf)
        floor[COLUMN["threat"]] = -MOST_THREAT_LOWERING
        return lambda features: (affine(features, self.comments) + cued.to(features)).maximum(
            floor.to(features)
        )

    def shift_of(self, comments: Iterable[Sequence[Word]]) -> Shift:
        return self.comment_shift(torch.stack([self.word_shifts(words).sum(0) for words in comments]))

    def thread_shift(self, features: Tensor) -> Tensor:
        return affine(features, self.threads)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        tensors = {"comments": self.comments, "threads": self.threads}
        tensors |= {str(cue): shift for cue, shift in self.cues.items()}
        save_file({name: each.clone() for name, each in tensors.items()}, folder / WEIGHTS)
        manifest = AdapterManifest(version=self.version, base_version=self.base_version)
        (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2))

    @classmethod
    def load(cls, folder: Path) -> Adapter:
        manifest = read_versioned(folder / MANIFEST, AdapterManifest)
        try:
            weights = load((folder / WEIGHTS).read_bytes())
            comments, threads = weights.pop("comments"), weights.pop("threads")
            cues = {int(cue): shift for cue, shift in weights.items()}
            return cls(manifest.version, manifest.base_version, comments, threads, cues)
        except (OSError, KeyError, ValueError, SafetensorError) as error:
            raise BundleError(f"{folder / WEIGHTS} is not a community's model: {error}") from error


def affine(features: Tensor, weights: Tensor) -> Tensor:
    weights = weights.to(features.device)
    return features @ weights[:-1] + weights[-1]
