"""Corpus threads as scenes, beside their targets."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from torch import Tensor
from tqdm import tqdm

from ml.derailment.bridge import Bridge
from ml.derailment.scene import Scene, join_scenes
from ml.outputs import OUTPUTS
from ml.reader import Reader
from ml.staging import stage
from ml.text.prepared import Prepared
from ml.training.images import Siglip
from ml.training.material import Item
from ml.training.targets import hazard_rows, thread_rows

THREADS_AT_ONCE = 1000


class Staged(NamedTuple):
    item: Item
    scene: Scene
    targets: Tensor  # [comments, outputs]
    hazards: Tensor  # [comments, levels]

    @property
    def tells_of_attack(self) -> bool:
        return (labels := self.item.thread.labels) is not None and labels.derails is not None


def with_targets(item: Item, scene: Scene) -> Staged:
    unknown = [math.nan] * len(OUTPUTS)
    rows = zip(thread_rows(item.thread, item.prepared.tree), item.prepared.words, strict=True)
    targets = scene.chain.new_tensor([row if words else unknown for row, words in rows])
    return Staged(item, scene, targets, scene.chain.new_tensor(hazard_rows(item.thread, item.prepared.tree)))


def as_one(staged: Sequence[Staged]) -> tuple[list[Prepared], Scene]:
    return [each.item.prepared for each in staged], join_scenes([each.scene for each in staged])


def stage_items(items: Sequence[Item], reader: Reader, siglip: Siglip, bridge: Bridge) -> list[Staged]:
    staged: list[Staged] = []
    with tqdm(desc="Reading threads", total=len(items)) as progress:
        for _, group in groupby(
            sorted(items, key=lambda item: item.source.name), lambda item: item.source.name
        ):
            same = [item for item in group if item.thread.comments]
            for start in range(0, len(same), THREADS_AT_ONCE):
                part = same[start : start + THREADS_AT_ONCE]
                see = bridge.seeing(siglip.looking_in(part[0].source))
                scenes = stage(reader, [item.prepared for item in part], see)
                staged += map(with_targets, part, scenes, strict=True)
                progress.update(len(part))
    return staged
