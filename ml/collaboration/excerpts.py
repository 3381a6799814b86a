"""One window of a thread, as tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.collaboration.features import FEATURES, shape_of, turn_features
from ml.collaboration.windows import WINDOW_COMMENTS
from ml.outputs import COLUMN
from ml.reading import Reading
from ml.text.prepared import POST_WINDOWS, Prepared


class Excerpt(NamedTuple):
    """Padded to WINDOW_COMMENTS rows. Stacked, each has a leading dimension."""

    features: Tensor  # [comments, FEATURES]
    text: Tensor  # [comments, sentence and style]
    mask: Tensor  # [comments]
    shape: Tensor  # [SHAPE_WIDTH]: how the words are shared among the people


def stack_excerpts(excerpts: Sequence[Excerpt]) -> Excerpt:
    return Excerpt(*map(torch.stack, zip(*excerpts, strict=True)))


def excerpt(prepared: Prepared, window: list[int], thread: Reading, post: Tensor) -> Excerpt:
    reading = thread.take(torch.tensor(window))
    sentences = reading.sentence
    earlier = F.normalize(sentences.cumsum(0) - sentences)
    parents = [prepared.tree.parents[index] for index in window]
    above = thread.sentence[[parent or 0 for parent in parents]] * post.new_tensor(
        [[parent is not None] for parent in parents]
    )
    modelled = {
        "like_post": sentences @ F.normalize(post[:POST_WINDOWS].sum(0), dim=0),
        "like_parent": (sentences * above).sum(1),
        "like_earlier": (sentences * earlier).sum(1),
        "toxic": reading.tone[:, COLUMN["toxic"]],
        "hostile": reading.tone[:, COLUMN["hostile"]],
    }
    features = post.new_tensor(
        [[row.get(name, 0) for name in FEATURES] for row in turn_features(prepared, window)]
    )
    features[:, [FEATURES.index(name) for name in modelled]] = torch.stack(list(modelled.values()), 1)
    padding = (0, 0, 0, WINDOW_COMMENTS - len(window))
    return Excerpt(
        F.pad(features, padding),
        F.pad(torch.cat([sentences * 6, reading.style], 1), padding),
        torch.arange(WINDOW_COMMENTS, device=post.device) < len(window),
        post.new_tensor(shape_of(prepared, window)),
    )
