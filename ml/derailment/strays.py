"""Spots a comment that belongs under another post altogether.

Labelled threads hold few of these, and teaching MMConv with moved comments made it worse at the rest.
"""

import torch
from torch import Tensor, nn

from ml.derailment.facts import FACTS, Described, under_text_alone
from ml.derailment.scene import Scene
from ml.encoders import english
from ml.reading import STYLE_WIDTH

NO_OPINION = -20.0
SUREST_STRAY = -0.5  # a logit: enough to flag, never enough to head the queue
FAINT_STRAY = -1.5


class StrayDetector(nn.Module):
    def __init__(self, narrow: int = 8, hidden: int = 48) -> None:
        super().__init__()
        self.text = nn.Sequential(nn.Dropout(0.4), nn.Linear(english.WIDTH + STYLE_WIDTH, narrow))
        self.logit = nn.Sequential(nn.Linear(FACTS + narrow, hidden), nn.GELU(), nn.Linear(hidden, 1))

    def forward(self, scene: Scene, described: Described) -> Tensor:
        topics, facts = described
        text = self.text(torch.cat([topics * 6, scene.reading.style], 1))
        return self.logit(torch.cat([facts, text], 1))[:, 0].where(under_text_alone(scene), NO_OPINION)


def with_strays(off_topic: Tensor, strays: Tensor) -> Tensor:
    """A faint suspicion falls away fast, or it would blur the order of all the calm comments."""
    sharpened = strays.minimum(FAINT_STRAY + 4 * (strays - FAINT_STRAY))
    return off_topic.logaddexp(sharpened.clamp(max=SUREST_STRAY))
