"""Windows to padded token ids, each token knowing its word."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from ml.text.words import Window

MOST_TOKENS = 256
NO_WORD = -1


class Pieces(NamedTuple):
    ids: list[int]
    words: list[int]


class Tokens(NamedTuple):
    ids: Tensor  # [windows, tokens]
    words: Tensor  # position in the window, or NO_WORD for markers and padding
    mask: Tensor


class WordTokenizer:
    """Both encoders split at spaces first, so each distinct word is tokenised once."""

    def __init__(self, folder: Path, prepare: Callable[[str], str] = str) -> None:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_padding()
        self.first, self.last = tokenizer.encode("").ids
        tokenizer.encode_special_tokens = True  # a user's "[SEP]" stays text
        self.word_ids = lru_cache(maxsize=100_000)(
            lambda word: tokenizer.encode(prepare(word), add_special_tokens=False).ids
        )

    def __call__(self, window: Window) -> Pieces:
        ids, words = [self.first], [NO_WORD]
        for position, word in enumerate(window):
            pieces = self.word_ids(word)
            ids += pieces
            words += [position] * len(pieces)
        return Pieces([*ids[: MOST_TOKENS - 1], self.last], [*words[: MOST_TOKENS - 1], NO_WORD])


def padded(windows: Sequence[Pieces], device: torch.device) -> Tokens:
    table = np.zeros((3, len(windows), max(len(pieces.ids) for pieces in windows)), dtype=np.int64)
    table[1] = NO_WORD
    for row, (ids, words) in enumerate(windows):
        table[:2, row, : len(ids)] = ids, words
        table[2, row, : len(ids)] = 1
    ids_, words_, mask = torch.from_numpy(table).to(device)
    return Tokens(ids_, words_, mask.bool())


def batches_by_tokens(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices of like length, so that little of a batch is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
