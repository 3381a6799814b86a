"""Word-by-word likeness of two texts, in any language. A sentence vector blurs the one shared name."""

import torch
from torch import Tensor

from ml.encoders.multilingual import Bag

OVERLAP_WIDTH = 5
SAME_WORD, KINDRED_WORD = 0.9, 0.5
LEAST_WEIGHT = 0.3


def overlap(text: Bag, other: Bag) -> Tensor:
    """[..., OVERLAP_WIDTH]. The text's weights may have leading dimensions, as when it is explained."""
    weights = text.weights
    if not len(text.vectors) or not len(other.vectors):
        return weights.new_zeros(*weights.shape[:-1], OVERLAP_WIDTH)
    best = ((text.vectors @ other.vectors.T) * (other.weights > LEAST_WEIGHT)).amax(1)
    matched = weights @ torch.stack([best, best > SAME_WORD, best > KINDRED_WORD], 1)
    shares = matched[..., :2] / (weights.sum(-1, keepdim=True) + 1)
    ours, theirs = weights @ text.vectors, other.weights @ other.vectors
    likeness = ours @ theirs / ((ours.square().sum(-1) + 1) * (theirs.square().sum() + 1)).sqrt()
    return torch.cat([shares * 4, matched[..., 1:].log1p(), likeness[..., None] * 4], -1)
