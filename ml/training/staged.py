"""Corpus threads as scenes, beside their targets."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor
from tqdm import tqdm

from ml.derailment.bridge import Bridge
from ml.derailment.scene import Scene, join_scenes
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


def as_one(staged: Sequence[Staged]) -> tuple[list[Prepared], Scene]:
    return [each.item.prepared for each in staged], join_scenes([each.scene for each in staged])


def stage_items(items: Sequence[Item], reader: Reader, siglip: Siglip, bridge: Bridge) -> list[Staged]:
    staged = []
    with tqdm(desc="Reading threads", total=len(items)) as progress:
        for _, group in groupby(
            sorted(items, key=lambda item: item.source.name), lambda item: item.source.name
        ):
            same = [item for item in group if item.thread.comments]
            for start in range(0, len(same), THREADS_AT_ONCE):
                part = same[start : start + THREADS_AT_ONCE]
                see = bridge.seeing(siglip.looking_in(part[0].source))
                scenes = stage(reader, [item.prepared for item in part], see)
                for item, scene in zip(part, scenes, strict=True):
                    rows = thread_rows(item.thread, item.prepared.tree)
                    targets = scene.chain.new_tensor(rows).where(scene.reading.words[:, None] > 0, torch.nan)
                    hazards = scene.chain.new_tensor(hazard_rows(item.thread, item.prepared.tree))
                    staged.append(Staged(item, scene, targets, hazards))
                progress.update(len(part))
    return staged
