"""From SigLIP's view of an image to the sentence that would describe it.

A comment is then compared with an image as with any text, without SigLIP's slow text tower.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ml.derailment.scene import POST_IMAGES
from ml.encoders import english, vision

See = Callable[[str], Tensor | None]  # an image's reference to its vector

CAPTION_CONCEPTS = 3
CAPTION_MARGIN = 0.015  # in cosine, behind the best concept


def seen(references: Sequence[str], see: See) -> list[Tensor]:
    return list(islice((vector for vector in map(see, references) if vector is not None), POST_IMAGES))


class Bridge(nn.Module):
    concept_vectors: Tensor

    def __init__(self, concepts: list[str]) -> None:
        super().__init__()
        self.concepts = concepts
        self.register_buffer("concept_vectors", torch.zeros(len(concepts), vision.WIDTH))
        self.linear = nn.Linear(vision.WIDTH, english.WIDTH)

    def forward(self, images: Tensor) -> Tensor:
        return F.normalize(self.linear(images), dim=-1)

    def seeing(self, look: See) -> See:
        """From what SigLIP makes of a reference to a sentence vector, once for each."""
        return cache(lambda reference: None if (image := look(reference)) is None else self(image))

    def caption(self, image: Tensor) -> str:
        likeness, best = (self.concept_vectors @ image).topk(CAPTION_CONCEPTS)
        return ", ".join(self.concepts[index] for index in best[likeness > likeness[0] - CAPTION_MARGIN])
