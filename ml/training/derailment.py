"""Training MMConv: the four reasons, the forecast's hazards and the coming attack, together."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from ml.conversation import REASONS
from ml.derailment.mmconv import MMConv
from ml.derailment.scene import Scene, join_scenes
from ml.outputs import COLUMN, columns
from ml.text.prepared import POST_WINDOWS
from ml.training.loop import fit, known_loss, shuffled_batches
from ml.training.staged import Staged

# Shares of threads that lose part of their input, as real ones do: no post, no chain, another script.
WITHOUT_POST, WITHOUT_CHAIN, WITHOUT_ENGLISH = 0.05, 0.03, 0.05
WITH_IDLE_IMAGE = 0.15  # an image that nobody talks about must not raise flags
SYNTHETIC_WEIGHT = 0.4
HAZARD_WEIGHT, ATTACK_WEIGHT = 0.4, 1.5


def disturbed(scene: Scene, images: Tensor) -> Scene:
    def threads_kept(share: float) -> Tensor:
        return (torch.rand(len(scene.posts), device=images.device) >= share).float()

    english = threads_kept(WITHOUT_ENGLISH)
    posts = scene.posts * english[:, None, None]
    if len(images):
        idle = (threads_kept(WITH_IDLE_IMAGE) == 0) & ~scene.posts[:, POST_WINDOWS].any(1)
        posts[idle, POST_WINDOWS] = images[torch.randint(len(images), (int(idle.sum()),))]
    legible = english[scene.thread, None]
    reading = scene.reading._replace(
        sentence=scene.reading.sentence * legible, style=scene.reading.style * legible
    )
    post = threads_kept(WITHOUT_POST)
    return scene._replace(reading=reading, posts=posts).keeping(post, post, threads_kept(WITHOUT_CHAIN))


def train_mmconv(
    model: MMConv, staged: Sequence[Staged], checkpoint: Path, seed: int, epochs: int = 6
) -> None:
    images = torch.stack([each.scene.posts[0, POST_WINDOWS] for each in staged])
    images = images[images.any(1)]

    def loss(batch: list[Staged]) -> Tensor:
        context = model(disturbed(join_scenes([each.scene for each in batch]), images))
        targets = torch.cat([each.targets for each in batch])
        weights = targets.new_tensor(
            [[SYNTHETIC_WEIGHT if each.item.synthetic else 1] for each in batch for _ in each.targets]
        )
        return (
            known_loss(context.reasons, targets[:, columns(*REASONS)], weights)
            + known_loss(context.hazards, torch.cat([each.hazards for each in batch]), HAZARD_WEIGHT)
            + known_loss(context.attack, targets[:, COLUMN["attack_next"]], ATTACK_WEIGHT)
        )

    fit(
        model,
        lambda rng: shuffled_batches(staged, 64, rng),
        loss,
        checkpoint,
        seed=seed,
        epochs=epochs,
        rate=2e-3,
        decay=0.2,
    )
