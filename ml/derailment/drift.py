"""A linear model of the comment, the post and the chain's running mean. It errs where MMConv does not."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ml.conversation import HORIZONS
from ml.derailment.chains import walk
from ml.derailment.facts import FACTS, Described
from ml.derailment.scene import COMMITTEE, DRIFT_ANSWERS, Scene
from ml.encoders import english
from ml.reading import STYLE_WIDTH

MEMORY = 0.7  # a comment's weight in the mean, against its reply's
INPUTS = english.WIDTH + STYLE_WIDTH + FACTS


def inputs_of(scene: Scene, described: Described) -> Tensor:
    """Scaled so that one penalty suits them all."""
    return torch.cat([described.topics * 4, scene.reading.style, described.facts], 1)


class Leaning(NamedTuple):
    off_topic: Tensor  # [comments] logits, as are the next two
    hazards: Tensor  # [comments, levels]
    attack: Tensor
    chain: Tensor  # [comments, DRIFT_ANSWERS + 1]: the chain's fading sums, and their total weight


class Drift(nn.Module):
    centre: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(INPUTS))
        self.comment = nn.Linear(INPUTS, DRIFT_ANSWERS)
        self.chain = nn.Linear(INPUTS, DRIFT_ANSWERS, bias=False)
        self.post = nn.Linear(english.WIDTH, DRIFT_ANSWERS, bias=False)
        self.levels = nn.Parameter(torch.zeros(max(HORIZONS)))

    def forward(self, scene: Scene, inputs: Tensor) -> Leaning:
        """`inputs` are `inputs_of` the scene less the centre, which training works out only once."""
        terms = F.pad(self.chain(inputs), (0, 1), value=1)
        states = walk(lambda own, before: own + MEMORY * before, terms, scene, COMMITTEE)[:-1]
        post = self.post(F.normalize(scene.posts.sum(1)) * 3)[scene.thread]
        logits = self.comment(inputs) / 2 + states[:, :-1] / states[:, -1:].clamp(min=1) + post
        off_topic, hazard, attack = logits.T
        return Leaning(off_topic, hazard[:, None] + self.levels, attack, states)
