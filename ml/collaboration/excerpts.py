"""The windows of some threads, as tensors."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.collaboration.features import FEATURES, shape_of, turn_features
from ml.collaboration.windows import WINDOW_COMMENTS, Span
from ml.derailment.scene import NO_PARENT, Scene
from ml.outputs import COLUMN
from ml.text.prepared import POST_WINDOWS, Prepared


class Excerpts(NamedTuple):
    """Each is padded to WINDOW_COMMENTS rows."""

    features: Tensor  # [excerpts, comments, FEATURES]
    text: Tensor  # [excerpts, comments, sentence and style]
    mask: Tensor  # [excerpts, comments]
    shape: Tensor  # [excerpts, SHAPE_WIDTH]: how the words are shared among the people


def excerpts_of(threads: Sequence[Prepared], scene: Scene, spans: Sequence[Span]) -> Excerpts:
    """`scene` holds all the threads."""
    starts = list(accumulate((len(each.words) for each in threads), initial=0))
    sizes = scene.parent.new_tensor([[len(span.comments)] for span in spans])
    mask = torch.arange(WINDOW_COMMENTS, device=sizes.device) < sizes

    def padded(values: Tensor) -> Tensor:
        return values.new_zeros(*mask.shape, values.shape[1]).index_put((mask,), values)

    rows = sizes.new_tensor([starts[thread] + at for thread, comments in spans for at in comments])
    reading, parents = scene.reading.take(rows), scene.parent[rows]
    sentences = reading.sentence
    posts = F.normalize(scene.posts[:, :POST_WINDOWS].sum(1))[scene.thread[rows]]
    earlier = F.normalize(padded(sentences).cumsum(1)[mask] - sentences)
    modelled = {
        "like_post": (sentences * posts).sum(1),
        "like_parent": (sentences * scene.reading.sentence[parents]).sum(1) * (parents != NO_PARENT),
        "like_earlier": (sentences * earlier).sum(1),
        "toxic": reading.tone[:, COLUMN["toxic"]],
        "hostile": reading.tone[:, COLUMN["hostile"]],
    }
    turns = (turn for thread, comments in spans for turn in turn_features(threads[thread], comments))
    features = sentences.new_tensor([[turn.get(name, 0) for name in FEATURES] for turn in turns])
    features[:, [FEATURES.index(name) for name in modelled]] = torch.stack(list(modelled.values()), 1)
    return Excerpts(
        padded(features),
        padded(torch.cat([sentences * 6, reading.style], 1)),
        mask,
        sentences.new_tensor([shape_of(threads[thread], comments) for thread, comments in spans]),
    )
