"""The multilingual encoder's vocabulary: word pieces of like meaning lie close, across 50 languages."""

import math
import string
from functools import lru_cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.encoders.bert import WIDTH as WIDTH
from ml.encoders.bert import word_table
from ml.encoders.tokens import WordTokenizer

PIECES = 250_002
PUNCTUATION = string.punctuation + "।…"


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
