"""Finds the few cues that explain where a community's labels differ from the shipped model's answers."""

from collections import Counter
from collections.abc import Collection, Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

ALWAYS = -1  # the cue that every lesson has
LEAST_CARRIERS = 3
TRIED_SHIFTS = torch.tensor([-8.0, -6, -4, -3, -2, -1, 1, 2, 3, 4, 6, 8])
CUE_FIRMNESS = 1 / 16
# In nats. Among thousands of words some fit a few labels by chance, so a word must earn its place.
WORD_PRICE, ALWAYS_PRICE = 6.0, 2.0
MOST_PER_QUESTION = 30


def presence(cues: Sequence[int], lessons: Sequence[Collection[int]]) -> Tensor:
    """[cues, lessons], sparse."""
    rows = {cue: row for row, cue in enumerate(cues)}
    pairs = [(rows[cue], at) for at, own in enumerate(lessons) for cue in (ALWAYS, *own) if cue in rows]
    places = torch.tensor(pairs, dtype=torch.long).view(-1, 2).T
    size = (len(cues), len(lessons))
    return torch.sparse_coo_tensor(places, torch.ones(len(pairs)), size, check_invariants=True).coalesce()


def telling_cues(
    lessons: Sequence[Collection[int]], logits: Tensor, wanted: Tensor, weights: Tensor
) -> tuple[list[int], Tensor]:
    """ALWAYS and then the chosen cues, with [cues, questions] saying which each was chosen for."""
    counts = Counter(cue for own in lessons for cue in own)
    cues = [ALWAYS, *(cue for cue, count in counts.items() if count >= LEAST_CARRIERS)]
    carriers, shifts = presence(cues, lessons), torch.zeros(len(cues), logits.shape[1])
    prices = torch.full((len(cues), 1, 1), WORD_PRICE) + CUE_FIRMNESS * TRIED_SHIFTS.square() / 2
    prices[0] -= WORD_PRICE - ALWAYS_PRICE
    # Removals become labels and keeps do not, so what most lessons carry may only lower a score.
    is_common = carriers @ torch.ones(len(lessons), 1) > len(lessons) / 2
    prices = prices.masked_fill(is_common[..., None] & (TRIED_SHIFTS > 0), torch.inf)

    def misfit(tried: Tensor) -> Tensor:
        return F.softplus(tried) - wanted[..., None] * tried

    for _ in range(MOST_PER_QUESTION):
        now = (logits + carriers.T @ shifts)[..., None]
        relief = (misfit(now) - misfit(now + TRIED_SHIFTS)) * weights[..., None]
        gains, tried = ((carriers @ relief.flatten(1)).view(*shifts.shape, -1) - prices).max(2)
        best_gains, best = gains.max(0)
        if not len(questions := (best_gains > 0).nonzero()[:, 0]):
            break
        shifts[best[questions], questions] += TRIED_SHIFTS[tried[best[questions], questions]]
    kept = [row for row, used in enumerate(shifts.any(1).tolist()) if used or not row]
    return [cues[row] for row in kept], shifts[kept] != 0
