"""Training MMConv: the four reasons, the forecast's hazards and the coming attack, together."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from ml.conversation import REASONS
from ml.derailment.drift import Drift, inputs_of
from ml.derailment.facts import described, under_text_alone
from ml.derailment.scene import Scene, join_scenes
from ml.outputs import COLUMN, TOPIC_REASONS, columns
from ml.text.prepared import POST_WINDOWS
from ml.training.calibration import as_they_ended
from ml.training.loop import fit, known_loss, minimise, shuffled_batches
from ml.training.material import Item
from ml.training.staged import Staged

# Shares of threads that lose part of their input, as real ones do: no post, no chain, another script.
WITHOUT_POST, WITHOUT_CHAIN, WITHOUT_ENGLISH = 0.05, 0.03, 0.05
WITH_IDLE_IMAGE = 0.07  # an image that nobody talks about must not raise flags
SYNTHETIC_WEIGHT, PHOTO_WEIGHT = 0.3, 3.0
STRAY_WEIGHT = 0.22  # as if one comment in a hundred were a stray
DRIFT_FIRMNESS = (20, 100, 15)  # off topic, the hazard, the attack
HAZARD_WEIGHT, ATTACK_WEIGHT = 0.6, 1.0
IMPLIED_ATTACK_WEIGHT = 0.2  # enough to learn that ordinary threads are calm
AFTER_DERAILMENT = 0.4  # a forecast matters most while the thread is still clean


def weight_of(item: Item) -> float:
    return SYNTHETIC_WEIGHT if item.synthetic else PHOTO_WEIGHT if item.thread.images else 1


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


def hazard_loss(logits: Tensor, hazards: Tensor, reasons: Tensor) -> Tensor:
    derailed = reasons.nansum(1, keepdim=True) > 0
    return known_loss(logits, hazards, HAZARD_WEIGHT * torch.where(derailed, AFTER_DERAILMENT, 1))


def train_mmconv(
    model: nn.Module, staged: Sequence[Staged], checkpoint: Path, seed: int, epochs: int = 5
) -> None:
    images = torch.stack([each.scene.posts[0, POST_WINDOWS] for each in staged])
    images = images[images.any(1)]

    def loss(batch: list[Staged]) -> Tensor:
        scene = disturbed(join_scenes([each.scene for each in batch]), images)
        context = model(scene, described(scene))
        targets = torch.cat([each.targets for each in batch])
        reasons = targets[:, columns(*REASONS)]
        weights = targets.new_tensor([[weight_of(each.item)] for each in batch for _ in each.targets])
        return (
            known_loss(context.reasons, reasons, weights)
            + hazard_loss(context.hazards, torch.cat([each.hazards for each in batch]), reasons)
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


@torch.no_grad()
def fit_drift(model: Drift, staged: Sequence[Staged]) -> None:
    scene = join_scenes([each.scene for each in staged])
    applies = under_text_alone(scene)[:, None]
    targets, hazards = map(torch.cat, zip(*((each.targets, each.hazards) for each in staged), strict=True))
    # Unlike MMConv, it also learns where a branch is likely to end.
    hazards = as_they_ended(hazards).where(applies & ~hazards[:, :1].isnan(), torch.nan)
    told = [each.tells_of_attack for each in staged]
    attack_weights = torch.where(applies.new_tensor(told)[scene.thread], 1, IMPLIED_ATTACK_WEIGHT)
    reasons = targets[:, columns(*REASONS)]
    off_topic = targets[:, COLUMN["off_topic"]].where(applies[:, 0], torch.nan)
    inputs = inputs_of(scene, described(scene))
    inputs -= model.centre.copy_(inputs.mean(0))
    firmness = inputs.new_tensor(DRIFT_FIRMNESS)[:, None]
    for weight in model.parameters():
        weight.zero_()

    def loss() -> Tensor:
        found = model(scene, inputs)
        misfit = known_loss(found.off_topic, off_topic) + hazard_loss(found.hazards, hazards, reasons)
        misfit += known_loss(found.attack, targets[:, COLUMN["attack_next"]], attack_weights)
        weights = torch.cat([model.comment.weight, model.chain.weight, model.post.weight], 1)
        return misfit * len(inputs) + (firmness * weights.square()).sum() / 2

    minimise(loss, *model.parameters())


def train_strays(
    model: nn.Module, real: Sequence[Staged], moved: Sequence[Staged], checkpoint: Path, seed: int
) -> None:
    """Moved comments against those labelled on topic. Real off-topic ones are MMConv's business."""

    def loss(batch: list[tuple[Scene, Tensor]]) -> Tensor:
        scene, targets = join_scenes([each for each, _ in batch]), torch.cat([each for _, each in batch])
        return known_loss(model(scene, described(scene)), targets, torch.where(targets == 1, STRAY_WEIGHT, 1))

    cases = []
    for each in real:
        off_topic = each.targets[:, columns(*TOPIC_REASONS)].sum(1)
        cases.append((each.scene, off_topic.where(off_topic == 0, torch.nan)))
    for each in moved:
        targets = torch.full_like(each.targets[:, 0], torch.nan)
        targets[-1] = 1
        cases.append((each.scene, targets))
    fit(model, lambda rng: shuffled_batches(cases, 64, rng), loss, checkpoint, seed=seed, epochs=6, rate=8e-3)
