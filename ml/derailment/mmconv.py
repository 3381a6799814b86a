"""MMConv (Li, Rei and Specia, 2022): post and images fused, a GRU down the reply chain, late fusion."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ml.conversation import HORIZONS, REASONS
from ml.derailment.chains import walk
from ml.derailment.facts import FACTS, Described
from ml.derailment.scene import POST_SLOTS, STATE_WIDTH, Scene
from ml.encoders import english
from ml.reading import STYLE_WIDTH

WIDTH = STATE_WIDTH


class Context(NamedTuple):
    reasons: Tensor  # [comments, 4] logits
    hazards: Tensor  # [comments, 5] logits: the first derailment below it lies exactly so many levels down
    attack: Tensor  # [comments] logit
    chain: Tensor  # [comments, WIDTH]: the state after it
    fused: Tensor  # [comments, WIDTH]


def attention() -> nn.Module:
    return nn.TransformerEncoderLayer(WIDTH, 4, WIDTH, 0.1, "gelu", batch_first=True, norm_first=True)


def head(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Dropout(0.1), nn.Linear(inputs, WIDTH), nn.GELU(), nn.Linear(WIDTH, outputs))


class MMConv(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.topic = nn.Sequential(nn.Dropout(0.4), nn.Linear(english.WIDTH, WIDTH))
        self.style = nn.Sequential(nn.Dropout(0.3), nn.Linear(STYLE_WIDTH, WIDTH))
        self.facts = nn.Sequential(nn.Linear(FACTS, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH))
        self.slots = nn.Parameter(torch.randn(1 + POST_SLOTS, WIDTH) * 0.1)
        self.post_fusion = attention()
        self.gru = nn.GRUCell(WIDTH, WIDTH)
        self.roles = nn.Parameter(torch.randn(3, WIDTH) * 0.1)
        self.late_fusion = attention()
        self.reasons = head(WIDTH + FACTS, len(REASONS))
        self.future = head(2 * WIDTH, max(HORIZONS) + 1)
        # Some subjects derail more than others, whatever has been said so far.
        self.subject_risk = nn.Sequential(nn.Dropout(0.2), nn.Linear(english.WIDTH, 1))

    def fuse_post(self, posts: Tensor) -> Tensor:
        tokens = F.pad(self.topic(posts * 6), (0, 0, 1, 0)) + self.slots  # the first stands for the whole
        return self.post_fusion(tokens, src_key_padding_mask=F.pad(~posts.any(-1), (1, 0)))[:, 0]

    def forward(self, scene: Scene, described: Described, seat: int = 0) -> Context:
        topics, facts = described
        comments = self.topic(topics * 6) + self.style(scene.reading.style) + self.facts(facts)

        states = walk(self.gru, comments, scene, seat)
        parts = [self.fuse_post(scene.posts)[scene.thread], states[scene.parent], comments]
        fused = self.late_fusion(torch.stack(parts, 1) + self.roles).mean(1)
        future = self.future(torch.cat([fused, states[:-1]], 1))
        hazards = future[:, 1:] + self.subject_risk(F.normalize(scene.posts.sum(1)) * 6)[scene.thread]
        return Context(self.reasons(torch.cat([fused, facts], 1)), hazards, future[:, 0], states[:-1], fused)
