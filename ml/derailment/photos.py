"""Checks a comment that describes something visible against the post's images.

MMConv sees too few photos in training to lean on their likeness to a comment as hard as it deserves.
"""

import torch
from torch import Tensor, nn

from ml.derailment.facts import likenesses, topics_of
from ml.derailment.scene import Scene
from ml.encoders import english
from ml.reading import STYLE_WIDTH

TEXT_MARGIN = 0.3  # in cosine: any two texts are more alike than a text and an image


class PhotoCheck(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.visible = nn.Linear(english.WIDTH + STYLE_WIDTH, 1)
        self.unrelated = nn.Linear(1, 1)

    def logits(self, scene: Scene) -> tuple[Tensor, Tensor, Tensor]:
        """That it describes something visible, that it is unrelated if so, and whether this can be asked."""
        topics = topics_of(scene)
        found = likenesses(topics, scene)
        nearest = found.image.maximum(found.text.maximum(found.parent) - TEXT_MARGIN)
        visible = self.visible(torch.cat([topics * 6, scene.reading.style], 1))[:, 0]
        return visible, self.unrelated(10 * nearest[:, None])[:, 0], found.has_image & found.has_topic

    def forward(self, scene: Scene, off_topic: Tensor) -> Tensor:
        visible, unrelated, applies = self.logits(scene)
        return off_topic.lerp(unrelated, visible.sigmoid() * applies)
