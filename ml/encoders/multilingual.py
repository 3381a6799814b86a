"""The multilingual encoder's vocabulary: word pieces of like meaning lie close, across 50 languages."""

import math
import string
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.encoders.bert import WIDTH as WIDTH
from ml.encoders.bert import word_table
from ml.encoders.tokens import WordTokenizer

PIECES = 250_002
MOST_BAG_WORDS = 150
PUNCTUATION = string.punctuation + "।…"


class Bag(NamedTuple):
    """A text as its words, for comparing with another's."""

    vectors: Tensor  # [words, WIDTH], unit length
    weights: Tensor  # [words], near 0 for the commonest


class Vocabulary:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.folder, self.tokenize, table = folder, WordTokenizer(folder), word_table(folder)
        self.table, self.blank = table.half().to(device), table.mean(0).to(device)
        self.word = lru_cache(maxsize=100_000)(self.weigh)

    def embed(self, ids: Tensor) -> Tensor:
        return self.table[ids].float()

    def meanings(self, ids: Tensor) -> Tensor:
        """Of unit length, and without what all pieces share."""
        return F.normalize(self.embed(ids) - self.blank, dim=-1)

    def weigh(self, word: str) -> tuple[list[int], float]:
        ids = self.tokenize.word_ids(word.strip(PUNCTUATION))
        # Pieces are numbered from the commonest to the rarest.
        rarity = sum(math.log(max(piece, 400) / 400) for piece in ids) / 5
        return ids, min(rarity, 1.0)

    def bag(self, words: Sequence[str]) -> Bag:
        ids: list[int] = []
        starts, weights = [], []
        for pieces, weight in map(self.word, words[:MOST_BAG_WORDS]):
            starts.append(len(ids))
            weights.append(weight)
            ids += pieces
        device = self.table.device
        if not ids:
            return Bag(
                torch.zeros(len(weights), WIDTH, device=device), torch.zeros(len(weights), device=device)
            )
        meanings = self.meanings(torch.tensor(ids, device=device))
        vectors = F.embedding_bag(
            torch.arange(len(ids), device=device), meanings, torch.tensor(starts, device=device)
        )
        return Bag(F.normalize(vectors), torch.tensor(weights, device=device))
