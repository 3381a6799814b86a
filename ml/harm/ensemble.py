"""A weighted average of the members' logits and the thread's, which also calibrates them."""

import torch
from torch import Tensor, nn

from ml.conversation import REASONS
from ml.derailment.mmconv import Context
from ml.harm.ngrams import englishness
from ml.outputs import COLUMN, OUTPUTS, columns
from ml.reading import MEMBERS, NGRAMS, Reading

TERMS = MEMBERS + 4  # then the thread's logit, the comment's length, its script, and a constant


def foreignness(reading: Reading) -> Tensor:
    return 1 - englishness(reading.logits[:, NGRAMS])


def terms(reading: Reading, context: Context) -> Tensor:
    """[comments, TERMS, outputs]"""
    in_thread = torch.zeros_like(reading.logits[:, 0])
    in_thread[:, columns(*REASONS)] = context.reasons
    in_thread[:, COLUMN["attack_next"]] = context.attack
    # More windows give more chances of a false alarm, but a threat in a long essay must still count.
    length = reading.windows.clamp(1, 4).log()[:, None].expand_as(in_thread)
    other_script = (~reading.sentence.any(1)).float()[:, None].expand_as(in_thread)
    return torch.cat(
        [reading.logits, torch.stack([in_thread, length, other_script, torch.ones_like(length)], 1)], 1
    )


class Ensemble(nn.Module):
    """Which member to trust depends on the language, so there are two sets of weights."""

    def __init__(self) -> None:
        super().__init__()
        self.english = nn.Parameter(torch.zeros(TERMS, len(OUTPUTS)))
        self.other = nn.Parameter(torch.zeros(TERMS, len(OUTPUTS)))

    def forward(self, terms: Tensor, foreignness: Tensor) -> Tensor:
        return (terms * self.english.lerp(self.other, foreignness[:, None, None])).sum(1)
