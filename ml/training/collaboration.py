"""Training DRaiL with the latent structured hinge loss."""

from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor

from ml.collaboration.drail import Drail
from ml.collaboration.excerpts import Excerpt, stack_excerpts
from ml.collaboration.judging import excerpts_of
from ml.derailment.scene import Scene
from ml.text.prepared import Prepared
from ml.training.loop import fit, shuffled_batches
from ml.training.targets import thread_row

HINGE_WEIGHT = 1.0


def labelled_excerpts(threads: Iterable[tuple[Prepared, Scene]]) -> tuple[Excerpt, Tensor] | None:
    pairs = [
        (excerpt, thread_row(labels))
        for prepared, scene in threads
        if (labels := prepared.thread.labels) and (labels.collaborative is not None or labels.behaviours)
        for _, excerpt in excerpts_of(prepared, scene)
    ]
    if not pairs:
        return None
    excerpts = stack_excerpts([excerpt for excerpt, _ in pairs])
    return excerpts, excerpts.shape.new_tensor([row for _, row in pairs])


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
    model: Drail, excerpts: Excerpt, targets: Tensor, checkpoint: Path, seed: int, epochs: int = 10
) -> None:
    features = excerpts.features[excerpts.mask]
    model.centre.copy_(torch.cat([features.mean(0), excerpts.shape.mean(0)]))
    model.spread.copy_(torch.cat([features.std(0), excerpts.shape.std(0)]).nan_to_num().clamp(min=0.1))

    def loss(rows: list[int]) -> Tensor:
        scores = model(Excerpt(*(part[rows] for part in excerpts))).scores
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
