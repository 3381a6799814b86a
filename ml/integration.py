"""Integrated gradients, with their steps spent where the score changes.

A score is flat for most of the way from blanks to words and then climbs sharply, so even steps waste most
of the work and still miss the climb.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import torch
from captum.attr import IntegratedGradients
from torch import Tensor

PROBES = 4
STRETCH_STEPS = 2
FLAT = 0.04  # of the whole change: a stretch that changes less gets one step
MOST_HALVINGS = 12
MOST_ERROR = 0.05
SMALLEST_CHANGE = 0.02  # errors are relative to the score's change, or to this


class Stretch(NamedTuple):
    start: float
    end: float
    weights: Tensor


def integrate(score: Callable[[Tensor], Tensor], blank: Tensor, written: Tensor) -> tuple[Tensor, float]:
    """Each input's weight, and the completeness error. The inputs are [1, words]."""
    heights: dict[float, float] = {}

    def at(places: list[float]) -> Tensor:
        return blank.lerp(written, blank.new_tensor(places)[:, None])

    @torch.no_grad()
    def probe(places: list[float]) -> None:
        heights.update(zip(places, score(at(places)).tolist(), strict=True))

    def stretches(ends: list[tuple[float, float]], steps: int) -> list[Stretch]:
        if not ends:
            return []
        starts, stops = (at(list(side)) for side in zip(*ends, strict=True))
        found = IntegratedGradients(score).attribute(stops, starts, n_steps=steps, internal_batch_size=16)
        return [Stretch(*pair, weights) for pair, weights in zip(ends, found, strict=True)]

    def shortfall(stretch: Stretch) -> float:
        return heights[stretch.end] - heights[stretch.start] - stretch.weights.sum().item()

    probe(places := [step / PROBES for step in range(PROBES + 1)])
    change = max(abs(heights[1] - heights[0]), SMALLEST_CHANGE)
    pairs = list(pairwise(places))
    flat = [(start, end) for start, end in pairs if abs(heights[end] - heights[start]) < FLAT * change]
    done = stretches(flat, 1) + stretches([pair for pair in pairs if pair not in flat], STRETCH_STEPS)
    for _ in range(MOST_HALVINGS):
        if abs(sum(map(shortfall, done))) < MOST_ERROR * change:
            break
        done.sort(key=lambda stretch: abs(shortfall(stretch)))
        start, end, _ = done.pop()
        probe([middle := (start + end) / 2])
        done += stretches([(start, middle), (middle, end)], STRETCH_STEPS)
    return torch.stack([each.weights for each in done]).sum(0), abs(sum(map(shortfall, done))) / change
