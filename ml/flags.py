"""From probabilities to flags, under the bundle's thresholds or a community's own."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from ml.conversation import REASONS, HarmLevel

# Each names the threshold on the chance of that level or a worse one.
LEVEL_THRESHOLDS: dict[HarmLevel, str] = {3: "threat", 2: "harm", 1: "hostile"}


class Chances(Protocol):
    """A comment's scores in any form, with an attribute for each reason too."""

    @property
    def harm_levels(self) -> list[float] | None: ...

    @property
    def targets(self) -> Mapping[Any, float] | None: ...


def harm_level(levels: Sequence[float], thresholds: Mapping[str, float]) -> HarmLevel:
    for level, name in LEVEL_THRESHOLDS.items():
        if sum(levels[level:]) >= thresholds[name]:
            return level
    return 0


def flags_for(scores: Chances, thresholds: Mapping[str, float]) -> list[str]:
    flags: list[str] = [reason for reason in REASONS if (getattr(scores, reason) or -1) >= thresholds[reason]]
    if scores.harm_levels and harm_level(scores.harm_levels, thresholds) >= 2:
        flags.append("harm")
    return flags + [name for name, chance in (scores.targets or {}).items() if chance >= thresholds[name]]
