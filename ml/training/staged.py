"""Corpus threads as scenes, beside their targets."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor
from tqdm import tqdm

from ml.derailment.bridge import Bridge, See
from ml.derailment.scene import Scene
from ml.reader import Reader
from ml.staging import stage
from ml.training.corpus import Set
from ml.training.images import Siglip
from ml.training.material import Item
from ml.training.targets import hazard_rows, thread_rows

THREADS_AT_ONCE = 1000


class Staged(NamedTuple):
    item: Item
    scene: Scene
    targets: Tensor  # [comments, outputs]
    hazards: Tensor  # [comments, levels]


def eyes(source: Set, siglip: Siglip, bridge: Bridge) -> See:
    return bridge.seeing(lambda reference: siglip.image(source.open_image(reference)))


def stage_items(items: Sequence[Item], reader: Reader, siglip: Siglip, bridge: Bridge) -> list[Staged]:
    staged = []
    with tqdm(desc="Reading threads", total=len(items)) as progress:
        for _, group in groupby(
            sorted(items, key=lambda item: item.source.name), lambda item: item.source.name
        ):
            same = [item for item in group if item.thread.comments]
            for start in range(0, len(same), THREADS_AT_ONCE):
                part = same[start : start + THREADS_AT_ONCE]
                scenes = stage(reader, [item.prepared for item in part], eyes(part[0].source, siglip, bridge))
                for item, scene in zip(part, scenes, strict=True):
                    rows = thread_rows(item.thread, item.prepared.tree)
                    targets = scene.chain.new_tensor(rows).where(scene.reading.words[:, None] > 0, torch.nan)
                    hazards = scene.chain.new_tensor(hazard_rows(item.thread, item.prepared.tree))
                    staged.append(Staged(item, scene, targets, hazards))
                progress.update(len(part))
    return staged
