"""Labelled comments without their threads, as the ensemble's members learn from them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ml.outputs import COLUMN, JUDGED
from ml.text.words import Window
from ml.training.material import Item, is_lone_comment
from ml.training.targets import corpus_row

SMALL_SET = 4000  # a smaller set is seen several times an epoch, up to five
PLENTIFUL_SHARE = 0.4


@dataclass(frozen=True)
class Example:
    windows: list[Window]
    row: list[float]
    repeats: float
    encoded: bool
    source: str


def repeats_for(set_size: int) -> float:
    return min(max(SMALL_SET / set_size, 1), 5)


def repeats(item: Item, row: list[float], set_size: int) -> float:
    """How often a comment is seen in an epoch. Calm English is plentiful, and teaches least."""
    if not is_lone_comment(item.thread):
        return 1 if 1 in row[: len(JUDGED)] or not math.isnan(row[COLUMN["attack_next"]]) else PLENTIFUL_SHARE
    if not item.encoded and row[COLUMN["english"]]:
        return PLENTIFUL_SHARE
    return 1 if item.synthetic else repeats_for(set_size)


def examples_of(items: Sequence[Item]) -> list[Example]:
    sizes = Counter(item.source.name for item in items if not item.synthetic)
    examples = []
    for item in items:
        for index, windows in enumerate(item.prepared.windows):
            row = corpus_row(item.thread, index)
            # Under a photo the labels depend on the photo, which the members do not see.
            if not windows or item.thread.images or all(map(math.isnan, row[: COLUMN["english"]])):
                continue
            name = item.source.name
            examples.append(Example(windows, row, repeats(item, row, sizes[name]), item.encoded, name))
    return examples
