"""Which comments are worth a moderator's label, and which threads are kept back to judge the result."""

import hashlib
import math
from collections import Counter
from collections.abc import Mapping, Sequence

from ml.conversation import REASONS, CommentScores

HELD_OUT_ONE_IN = 4
# A round of labelling is drawn from a random pool of comments.
POOL, DOUBTFUL_PER_ROUND, RANDOM_PER_ROUND = 1000, 15, 5
# Each pick from a thread makes its other comments this much less wanted, in log-odds.
SAME_THREAD_PENALTY = 0.25


def is_held_out(thread_id: str) -> bool:
    """Depends on the id alone, so no later label, export or import moves a thread across."""
    return hashlib.sha256(thread_id.encode()).digest()[0] % HELD_OUT_ONE_IN == 0


def chances(scores: CommentScores) -> dict[str, float]:
    """The chance of each flag that could be judged, by the name of its threshold."""
    found: dict[str, float | None] = {name: getattr(scores, name) for name in REASONS}
    found["harm"] = sum(scores.harm_levels[2:]) if scores.harm_levels else None
    found.update((scores.targets or {}).items())
    return {name: chance for name, chance in found.items() if chance is not None}


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-6), 1 - 1e-6)
    return math.log(chance / (1 - chance))


def lesson_value(scores: CommentScores, thresholds: Mapping[str, float]) -> float:
    """Highest at a threshold, where the model is least sure.

    It falls slowly above one, because a community whose rules differ shows it by
    rejecting flags that the model is sure of.
    """
    margins = [_log_odds(chance) - _log_odds(thresholds[name]) for name, chance in chances(scores).items()]
    return max((-margin / 4 if margin > 0 else margin for margin in margins), default=-math.inf)


def most_instructive(
    pool: Sequence[tuple[str, CommentScores]], thresholds: Mapping[str, float], count: int
) -> list[int]:
    """Positions in a pool of (thread id, scores), best first, spread over threads."""
    values = {index: lesson_value(scores, thresholds) for index, (_, scores) in enumerate(pool)}
    taken: Counter[str] = Counter()
    for index in sorted(values, key=values.__getitem__, reverse=True):
        thread_id = pool[index][0]
        values[index] -= SAME_THREAD_PENALTY * taken[thread_id]
        taken[thread_id] += 1
    judged = [index for index, value in values.items() if value > -math.inf]
    return sorted(judged, key=values.__getitem__, reverse=True)[:count]
