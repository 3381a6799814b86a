"""The ensemble's two neural members. Each reads one window and answers every question in OUTPUTS."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ml.encoders import english, multilingual
from ml.encoders.english import Encoded
from ml.outputs import OUTPUTS

SPELLING_ROWS = 1 << 15
SPELLING_WIDTH = 32


class Answer(NamedTuple):
    logits: Tensor  # [windows, outputs]
    hidden: Tensor  # what the contrastive term pulls together and pushes apart


class Summary(nn.Module):
    """From a vector per token to one answer: the strongest token and the average both count."""

    def __init__(self, width: int, extra: int = 0, hidden: int = 192) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Dropout(0.25), nn.Linear(2 * width + extra, hidden), nn.GELU())
        self.logits = nn.Sequential(nn.Dropout(0.1), nn.Linear(hidden, len(OUTPUTS)))

    def forward(self, tokens: Tensor, mask: Tensor, *extra: Tensor) -> Answer:
        active = F.relu(tokens) * mask[..., None]
        pooled = [active.max(1).values, active.sum(1) / mask.sum(1, keepdim=True), *extra]
        hidden = self.hidden(torch.cat(pooled, -1))
        return Answer(self.logits(hidden), hidden)


class EnglishMember(nn.Module):
    def __init__(self, width: int = 320) -> None:
        super().__init__()
        self.token = nn.Linear(english.WIDTH, width)
        self.summary = Summary(width, english.WIDTH)

    def forward(self, encoded: Encoded, mask: Tensor) -> Answer:
        return self.summary(self.token(encoded.tokens), mask, encoded.sentence * 10)


class MultilingualMember(nn.Module):
    def __init__(self, narrow: int = 96, width: int = 224) -> None:
        super().__init__()
        self.meaning = nn.Linear(multilingual.WIDTH, narrow, bias=False)
        # Romanised Hindi, Bangla and Meitei reuse pieces that the pretrained table knows in other senses.
        self.spelling = nn.Embedding(SPELLING_ROWS, SPELLING_WIDTH)
        nn.init.normal_(self.spelling.weight, std=0.02)
        self.phrase = nn.Linear(3 * (narrow + SPELLING_WIDTH), width)
        self.summary = Summary(width)

    def embed(self, ids: Tensor, pretrained: Tensor) -> Tensor:
        return torch.cat([self.meaning(pretrained) * 10, self.spelling(ids % SPELLING_ROWS) * 2], -1)

    def forward(self, embeddings: Tensor, mask: Tensor) -> Answer:
        tokens = F.pad(embeddings * mask[..., None], (0, 0, 1, 1))
        triples = torch.cat([tokens[:, :-2], tokens[:, 1:-1], tokens[:, 2:]], -1)
        return self.summary(self.phrase(triples), mask)
