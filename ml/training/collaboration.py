"""Training DRaiL with the latent structured hinge loss."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from ml.collaboration.drail import Drail
from ml.collaboration.excerpts import Excerpts, excerpts_of
from ml.collaboration.windows import spans_of
from ml.derailment.scene import Scene
from ml.text.prepared import Prepared
from ml.training.loop import fit, shuffled_batches
from ml.training.targets import thread_row

HINGE_WEIGHT = 1.0


def labelled_excerpts(threads: Sequence[Prepared], scene: Scene) -> tuple[Excerpts, Tensor] | None:
    rows = [thread_row(each.thread.labels) for each in threads]
    if not (spans := [span for span in spans_of(threads) if not all(map(math.isnan, rows[span.thread]))]):
        return None
    return excerpts_of(threads, scene, spans), scene.chain.new_tensor([rows[span.thread] for span in spans])


def structured_loss(joint: Tensor, assignments: Tensor, targets: Tensor) -> Tensor:
    """The paper's hinge, with the behaviours latent, and the likelihood of every label that is known.

    The hinge alone leaves a behaviour free to mean anything; the likelihood ties it to its name.
    """
    differs = (assignments != targets[:, None]) & ~targets.isnan()[:, None]  # [excerpts, 1024, variables]
    wrong_label = differs[..., 0]
    hinge = (joint + wrong_label).amax(1) - joint.masked_fill(wrong_label, -torch.inf).amax(1)
    surprise = joint.logsumexp(1) - joint.masked_fill(differs.any(-1), -torch.inf).logsumexp(1)
    return (HINGE_WEIGHT * hinge + surprise).mean()


def train_drail(
    model: Drail, excerpts: Excerpts, targets: Tensor, checkpoint: Path, seed: int, epochs: int = 10
) -> None:
    features = excerpts.features[excerpts.mask]
    model.centre.copy_(torch.cat([features.mean(0), excerpts.shape.mean(0)]))
    model.spread.copy_(torch.cat([features.std(0), excerpts.shape.std(0)]).nan_to_num().clamp(min=0.1))

    def loss(rows: list[int]) -> Tensor:
        scores = model(Excerpts(*(part[rows] for part in excerpts))).scores
        return structured_loss(model.joint(scores), model.assignments, targets[rows])

    everything = range(len(targets))
    fit(
        model,
        lambda rng: shuffled_batches(everything, 64, rng),
        loss,
        checkpoint,
        seed=seed,
        epochs=epochs,
        rate=4e-3,
        decay=0.2,
    )
