"""What the encoders and the ensemble's members make of a text alone, before its thread is considered."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.encoders import english
from ml.outputs import ANY_WINDOW, OUTPUTS

MEMBERS = 4
ENGLISH, MULTILINGUAL, NGRAMS, TUNED = range(MEMBERS)
STYLE_WIDTH = 96
SHAPES = [(MEMBERS, len(OUTPUTS)), (english.WIDTH,), (STYLE_WIDTH,), (), ()]
IS_ANY_WINDOW = torch.tensor([name in ANY_WINDOW for name in OUTPUTS])


class Reading(NamedTuple):
    """One row per window or, once pooled, per comment."""

    logits: Tensor  # [rows, MEMBERS, outputs]
    sentence: Tensor  # [rows, english.WIDTH]: what it is about; zero where the English encoder read nothing
    style: Tensor  # [rows, STYLE_WIDTH]: how it is put
    words: Tensor  # [rows]
    windows: Tensor  # [rows]

    @property
    def tone(self) -> Tensor:
        """[rows, outputs]: the logits that the thread's models take as input."""
        return self.logits[:, [ENGLISH, MULTILINGUAL]].mean(1)

    def take(self, rows: Tensor | slice) -> Reading:
        return Reading(*(part[rows] for part in self))


def joined(readings: Sequence[Reading]) -> Reading:
    return Reading(*map(torch.cat, zip(*readings, strict=True)))


def blank_reading(rows: int, device: torch.device) -> Reading:
    return Reading(*(torch.zeros(rows, *shape, device=device) for shape in SHAPES))


def pool_mean(values: Tensor, words: Tensor, counts: Tensor) -> Tensor:
    """From windows to comments, `counts` windows each. Longer windows weigh more."""
    weights = words.view(-1, *[1] * (values.dim() - 1))
    totals = torch.segment_reduce(weights, "sum", lengths=counts).clamp(min=1)
    return torch.segment_reduce(values * weights, "sum", lengths=counts) / totals


def pool_logits(logits: Tensor, words: Tensor, counts: Tensor) -> Tensor:
    strongest = torch.segment_reduce(logits, "max", lengths=counts).nan_to_num(neginf=0)
    return torch.where(IS_ANY_WINDOW.to(logits.device), strongest, pool_mean(logits, words, counts))


def pool(windows: Reading, counts: Tensor) -> Reading:
    return Reading(
        pool_logits(windows.logits, windows.words, counts),
        F.normalize(pool_mean(windows.sentence, windows.words, counts), dim=-1),
        pool_mean(windows.style, windows.words * windows.sentence.any(1), counts),
        torch.segment_reduce(windows.words, "sum", lengths=counts),
        counts.float(),
    )
