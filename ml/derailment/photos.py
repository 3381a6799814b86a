"""Checks a comment that describes something visible against the post's images.

MMConv sees too few photos in training to lean on their likeness to a comment as hard as it deserves.
The bridge gives that likeness at no cost. SigLIP's text tower gives it better and is slow, so it is asked
only where the bridge does not clear the comment.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ml.derailment.bridge import See, seen
from ml.derailment.facts import likenesses, topics_of
from ml.derailment.scene import Scene
from ml.encoders import english
from ml.reading import STYLE_WIDTH
from ml.text.prepared import Prepared

TEXT_MARGIN = 0.3  # in cosine: any two texts are more alike than a text and an image
# Logits. Past both, the text tower starts to have a say, and a logit further it has all of it.
LEAST_VISIBLE, LEAST_UNRELATED = -0.5, -4.5


class PhotoCheck(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.visible = nn.Linear(english.WIDTH + STYLE_WIDTH, 1)
        self.unrelated = nn.Linear(1, 1)
        self.closer = nn.Linear(2, 1)

    def logits(self, scene: Scene) -> tuple[Tensor, Tensor, Tensor]:
        """That it describes something visible, that it is unrelated if so, and whether this can be asked."""
        topics, (say, sight) = topics_of(scene), scene.sight.T
        found = likenesses(topics, scene)
        image = found.image.lerp(self.closer(torch.stack([found.image, 5 * sight], 1))[:, 0], say)
        nearest = image.maximum(found.text.maximum(found.parent) - TEXT_MARGIN)
        visible = self.visible(torch.cat([topics * 6, scene.reading.style], 1))[:, 0]
        return visible, self.unrelated(10 * nearest[:, None])[:, 0], found.has_image & found.has_topic

    def doubt(self, scene: Scene) -> Tensor:
        """The say that the text tower should have in each comment."""
        visible, unrelated, applies = self.logits(scene)
        past = (visible - LEAST_VISIBLE).minimum(unrelated - LEAST_UNRELATED)
        return past.clamp(0, 1) * (applies & ~scene.known & ~scene.pictures.any(1))

    def forward(self, scene: Scene, off_topic: Tensor) -> Tensor:
        visible, unrelated, applies = self.logits(scene)
        return off_topic.lerp(unrelated, visible.sigmoid() * applies)


def looked_closer(
    prepared: Prepared, scene: Scene, say: Tensor, look: See, read: Callable[[str], Tensor]
) -> Scene:
    """`look` and `read` are SigLIP's two towers."""
    rows = say.nonzero()[:, 0].tolist()
    if not rows or not (images := seen(prepared.thread.images, look)):
        return scene
    sight = torch.zeros_like(say)
    for row in rows:
        sight[row] = (torch.stack(images) @ read(" ".join(prepared.windows[row][0]))).max()
    return scene._replace(sight=torch.stack([say, sight], 1))
