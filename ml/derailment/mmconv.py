"""MMConv (Li, Rei and Specia, 2022): post and images fused, a GRU down the reply chain, late fusion."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ml.conversation import HORIZONS, REASONS
from ml.derailment.scene import CHAIN_WIDTH, NO_PARENT, PARENT_FACTS, POST_FACTS, POST_SLOTS, Scene
from ml.encoders import english
from ml.outputs import columns
from ml.reading import STYLE_WIDTH
from ml.text.prepared import POST_WINDOWS

WIDTH = CHAIN_WIDTH
TONE = columns("toxic", "hostile", "spam")
LIKENESSES = 10


class Context(NamedTuple):
    reasons: Tensor  # [comments, 4] logits
    hazards: Tensor  # [comments, 5] logits: the first derailment below it lies exactly so many levels down
    attack: Tensor  # [comments] logit
    chain: Tensor  # [comments, CHAIN_WIDTH]: the state after it
    fused: Tensor  # [comments, WIDTH]


def attention() -> nn.Module:
    return nn.TransformerEncoderLayer(WIDTH, 4, WIDTH, 0.1, "gelu", batch_first=True, norm_first=True)


def head(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Dropout(0.1), nn.Linear(inputs, WIDTH), nn.GELU(), nn.Linear(WIDTH, outputs))


def likenesses(topics: Tensor, scene: Scene) -> Tensor:
    """[comments, LIKENESSES]: cosines with the post's parts and the parent, and which of them exist."""
    text, images = scene.posts[:, :POST_WINDOWS], scene.posts[:, POST_WINDOWS:]
    slots = torch.stack([(topics * slot[scene.thread]).sum(-1) for slot in scene.posts.unbind(1)], 1)
    whole = F.normalize(text.sum(1))[scene.thread]
    parent = topics[scene.parent] * (scene.parent != NO_PARENT)[:, None]
    has_slot = scene.posts.any(-1)[scene.thread]
    best = slots.where(has_slot, -1)
    has_text, has_image = text.flatten(1).any(1)[scene.thread], images.flatten(1).any(1)[scene.thread]
    cosines = [
        slots[:, 0],
        best[:, :POST_WINDOWS].amax(1) * has_text,
        best[:, POST_WINDOWS:].amax(1) * has_image * 2,
        (topics * whole).sum(-1),
        (topics * parent).sum(-1),
        (parent * whole).sum(-1),
    ]
    return torch.stack(
        [*(cosine * 5 for cosine in cosines), has_text, has_image, topics.any(1), parent.any(1)], 1
    )


class MMConv(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        facts = LIKENESSES + POST_FACTS + PARENT_FACTS + len(TONE) + 1
        self.topic = nn.Sequential(nn.Dropout(0.4), nn.Linear(english.WIDTH, WIDTH))
        self.style = nn.Sequential(nn.Dropout(0.3), nn.Linear(STYLE_WIDTH, WIDTH))
        self.facts = nn.Sequential(nn.Linear(facts, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH))
        self.slots = nn.Parameter(torch.randn(1 + POST_SLOTS, WIDTH) * 0.1)
        self.post_fusion = attention()
        self.gru = nn.GRUCell(WIDTH, CHAIN_WIDTH)
        self.roles = nn.Parameter(torch.randn(3, WIDTH) * 0.1)
        self.late_fusion = attention()
        self.reasons = head(WIDTH + facts, len(REASONS))
        self.future = head(WIDTH + CHAIN_WIDTH, max(HORIZONS) + 1)

    def fuse_post(self, posts: Tensor) -> Tensor:
        tokens = F.pad(self.topic(posts * 6), (0, 0, 1, 0)) + self.slots  # the first stands for the whole
        return self.post_fusion(tokens, src_key_padding_mask=F.pad(~posts.any(-1), (1, 0)))[:, 0]

    def walk(self, comments: Tensor, scene: Scene) -> Tensor:
        """Each comment's state from its parent's, a level at a time. The last row is the empty chain."""
        states = F.pad(scene.chain, (0, 0, 0, 1))
        says_something = ((scene.reading.words > 0) | scene.pictures.any(1))[:, None]
        rows = (~scene.known).nonzero()[:, 0]
        depths, order = scene.depth[rows].sort(stable=True)
        for level in rows[order].split(depths.unique_consecutive(return_counts=True)[1].tolist()):
            before = states[scene.parent[level]]
            states[level] = self.gru(comments[level], before).where(says_something[level], before)
        return states

    def forward(self, scene: Scene) -> Context:
        reading = scene.reading
        topics = F.normalize(reading.sentence + scene.pictures)
        tone = reading.logits[:, :2, TONE].mean(1) / 3
        length = reading.words.clamp(max=300).log1p()[:, None] / 2 - 1
        facts = torch.cat([likenesses(topics, scene), scene.post_facts, scene.parent_facts, tone, length], 1)
        comments = self.topic(topics * 6) + self.style(reading.style) + self.facts(facts)

        states = self.walk(comments, scene)
        parts = [self.fuse_post(scene.posts)[scene.thread], states[scene.parent], comments]
        fused = self.late_fusion(torch.stack(parts, 1) + self.roles).mean(1)
        future = self.future(torch.cat([fused, states[:-1]], 1))
        return Context(
            self.reasons(torch.cat([fused, facts], 1)), future[:, 1:], future[:, 0], states[:-1], fused
        )
