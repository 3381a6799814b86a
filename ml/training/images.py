"""Fitting the bridge from SigLIP's space to the English encoder's, on texts that both have read."""

import hashlib
import random
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from ml.derailment.bridge import Bridge, See
from ml.encoders.sources import SOURCES
from ml.encoders.vision import ImageTower, TextTower
from ml.text.words import windows_of
from ml.training.cache import CachedReader
from ml.training.corpus import Set
from ml.training.material import Item

MOST_COMMENTS, MOST_TITLES = 3000, 600
RIDGE = 1.0


class Siglip:
    """Both towers, with every answer kept on disk."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        self.folder, self.device = folder, device
        folder.mkdir(parents=True, exist_ok=True)

    @cached_property
    def image_tower(self) -> ImageTower:
        return ImageTower(SOURCES["vision"].folder(), self.device)

    @cached_property
    def text_tower(self) -> TextTower:
        return TextTower(SOURCES["vision"].folder(), self.device)

    def remembered(self, content: bytes, compute: Callable[[], Tensor | None]) -> Tensor | None:
        path = self.folder / hashlib.sha256(content).hexdigest()
        if not path.exists():
            torch.save(compute(), partial := path.with_suffix(".partial"))
            partial.replace(path)
        return torch.load(path, self.device, weights_only=True)

    def image(self, data: bytes | None) -> Tensor | None:
        return self.remembered(data, lambda: self.image_tower(data)) if data else None

    def looking_in(self, source: Set) -> See:
        return lambda reference: self.image(source.open_image(reference))

    def text(self, text: str) -> Tensor:
        vector = self.remembered(text.encode(), lambda: self.text_tower(text))
        assert vector is not None
        return vector


@torch.no_grad()
def fit_bridge(
    bridge: Bridge, siglip: Siglip, reader: CachedReader, items: Sequence[Item], seed: int
) -> None:
    """Ridge regression from a sentence to SigLIP's text vector; its transpose carries images back."""
    illustrated = [item for item in items if item.thread.images]
    comments = sorted({comment.text for item in illustrated for comment in item.thread.comments})
    titles = sorted({item.thread.title for item in items if not item.thread.images})
    rng = random.Random(seed)
    texts = rng.sample(comments, min(len(comments), MOST_COMMENTS)) + rng.sample(
        titles, min(len(titles), MOST_TITLES)
    )
    texts = [text for text in texts if windows_of(text)]
    prompts = [f"a picture of {concept}" for concept in bridge.concepts]
    theirs = torch.stack([siglip.text(text) for text in tqdm(prompts + texts, "SigLIP texts")])
    ours = reader.read([windows_of(text)[:1] for text in bridge.concepts + texts]).sentence
    bridge.concept_vectors.copy_(theirs[: len(prompts)])

    ours = ours - ours.mean(0)
    ridge = RIDGE * torch.eye(ours.shape[1], device=ours.device)
    bridge.linear.weight.copy_(torch.linalg.solve(ours.T @ ours + ridge, ours.T @ (theirs - theirs.mean(0))))
    files = {item.source.open_image(reference) for item in illustrated for reference in item.thread.images}
    images = [
        vector
        for data in tqdm(sorted(filter(None, files)), "Images")
        if (vector := siglip.image(data)) is not None
    ]
    usual = torch.stack(images).mean(0) if images else torch.zeros_like(theirs[0])
    bridge.linear.bias.copy_(-bridge.linear.weight @ usual)
