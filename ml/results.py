"""From the network's columns to the scores that people and programs see."""

import math
from collections.abc import Mapping

from ml.conversation import HORIZONS, REASONS, TARGETS, CommentScores
from ml.flags import flags_for, harm_level
from ml.outputs import LEVELS, TOPIC_REASONS


def comment_scores(
    scores: CommentScores,
    chances: Mapping[str, float],
    forecast: list[float],
    thresholds: Mapping[str, float],
    *,
    has_post: bool,
    has_words: bool,
) -> CommentScores:
    """Fills in what can be judged. Of an image alone, that is only its topic."""
    reasons: dict[str, float] = {
        name: chances[name] for name in REASONS if (has_post if name in TOPIC_REASONS else has_words)
    }
    if not reasons:
        return scores
    found: dict[str, object] = {
        **reasons,
        "derailed": 1 - math.prod(1 - chance for chance in reasons.values()),
        "forecast": dict(zip(map(str, HORIZONS), forecast, strict=True)),
        "attack_forecast": chances["attack_next"],
    }
    if has_words:
        or_worse = [1.0, *(chances[name] for name in LEVELS), 0.0]
        levels = [or_worse[level] - or_worse[level + 1] for level in range(4)]
        targets = {name: chances[name] for name in TARGETS}
        found |= {"harm_levels": levels, "harm": harm_level(levels, thresholds), "targets": targets}
    scores = scores.model_copy(update=found)
    scores.flags = flags_for(scores, thresholds)
    return scores
