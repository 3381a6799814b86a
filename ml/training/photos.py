"""Fitting the check of comments against their post's images."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ml.derailment.photos import PhotoCheck, looked_closer
from ml.derailment.scene import Scene, join_scenes
from ml.outputs import COLUMN
from ml.training.images import Siglip
from ml.training.loop import known_loss, minimise
from ml.training.staged import Staged

UNRELATED_WEIGHT = 0.06  # the photo set is half off topic, and real threads are not
VISIBLE_WEIGHT, VISIBLE_FIRMNESS, OTHERS_ONE_IN = 6, 10, 6
MOST_LOOKED_AT = 500  # threads; the text tower is slow, and has only three weights to fit


def is_under_photo(each: Staged) -> bool:
    return bool(each.item.thread.images) and not each.item.synthetic


def off_topic_of(staged: Sequence[Staged]) -> Tensor:
    return torch.cat([each.targets for each in staged])[:, COLUMN["off_topic"]]


def unrelated_loss(logits: Tensor, unrelated: Tensor) -> Tensor:
    return known_loss(logits, unrelated, torch.where(unrelated == 1, UNRELATED_WEIGHT, 1))


def closely(each: Staged, say: Tensor, siglip: Siglip) -> Scene:
    return looked_closer(
        each.item.prepared, each.scene, say, siglip.looking_in(each.item.source), siglip.text
    )


def fit_photo_check(model: PhotoCheck, staged: Sequence[Staged], siglip: Siglip) -> None:
    """Comments under the corpus's photos describe what is visible. Bare reactions and all others do not."""
    staged = [each for at, each in enumerate(staged) if each.item.thread.images or at % OTHERS_ONE_IN == 0]
    scene, off_topic = join_scenes([each.scene for each in staged]), off_topic_of(staged)
    visible = off_topic.new_tensor([is_under_photo(each) for each in staged for _ in each.targets])
    unrelated = off_topic.where(visible > 0, torch.nan)

    def loss() -> Tensor:
        seen, stray, _ = model.logits(scene)
        misfit = known_loss(seen, visible, 1 + VISIBLE_WEIGHT * visible) + unrelated_loss(stray, unrelated)
        return misfit * len(visible) + VISIBLE_FIRMNESS * model.visible.weight.square().sum()

    minimise(loss, *model.visible.parameters(), *model.unrelated.parameters(), steps=60)
    fit_closer_look(model, list(filter(is_under_photo, staged))[:MOST_LOOKED_AT], siglip)


@torch.no_grad()
def fit_closer_look(model: PhotoCheck, staged: Sequence[Staged], siglip: Siglip) -> None:
    """It starts as the bridge's likeness, and stays so where a corpus has no photos."""
    model.closer.weight.copy_(torch.tensor([1.0, 0.0]))
    model.closer.bias.zero_()
    if staged:
        scene = join_scenes(
            [closely(each, (each.scene.reading.words > 0).float(), siglip) for each in staged]
        )
        unrelated = off_topic_of(staged)
        minimise(
            lambda: unrelated_loss(model.logits(scene)[1], unrelated) * len(unrelated),
            *model.closer.parameters(),
        )
