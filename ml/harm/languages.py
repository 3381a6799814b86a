"""Text in a language that the members never learnt.

Nearly all that they saw beside English was hostile, so they would flag a stranger's small talk. There only
the two that were pretrained on many languages are heard, and they must be surer.
"""

import torch
from torch import Tensor, nn

from ml.encoders.multilingual import PIECES
from ml.encoders.tokens import NO_WORD, Tokens
from ml.reading import IS_ANY_WINDOW, MULTILINGUAL, TUNED

ODDS_STEP = 1 / 32
# Mean log-odds of a window's pieces. It starts as a few familiar ones, so a word or two decides nothing.
STRANGE, FAMILIAR, HEAD_START, HEAD_START_ODDS = 0.35, 0.8, 3, 2.0
DISCOUNT = 2.25  # in logits


class Languages(nn.Module):
    odds: Tensor

    def __init__(self) -> None:
        super().__init__()
        # How much likelier each piece is in the training corpus than in the vocabulary's hundred languages.
        self.register_buffer("odds", torch.zeros(PIECES, dtype=torch.int8))

    def forward(self, tokens: Tokens) -> Tensor:
        """[windows]: from 0 for a language of the corpus to 1 for another."""
        is_word = tokens.words != NO_WORD
        total = (self.odds[tokens.ids] * is_word).sum(1) * ODDS_STEP + HEAD_START * HEAD_START_ODDS
        mean = total / (is_word.sum(1) + HEAD_START)
        return ((FAMILIAR - mean) / (FAMILIAR - STRANGE)).clamp(0, 1)


def discounted(logits: Tensor, strangeness: Tensor) -> Tensor:
    """[windows, members, outputs]"""
    cautious = logits[:, [MULTILINGUAL, TUNED]].mean(1, keepdim=True) - DISCOUNT
    return logits.lerp(cautious, strangeness[:, None, None] * IS_ANY_WINDOW.to(logits.device))
