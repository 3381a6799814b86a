"""Word-by-word likeness of two texts, in any language. A sentence vector blurs the one shared name."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ml.encoders.multilingual import Vocabulary
from ml.encoders.tokens import batches_by_tokens
from ml.text.prepared import Prepared

OVERLAP_WIDTH = 5
SAME_WORD, KINDRED_WORD = 0.9, 0.5
LEAST_WEIGHT = 0.3
MOST_WORDS = 150
COMMENTS_AT_ONCE = 1024

Text = list[str]


class Bags(NamedTuple):
    """Texts as their words, padded with zeros."""

    vectors: Tensor  # [texts, words, width], unit length
    weights: Tensor  # [texts, words], near 0 for the commonest


class Lexicon:
    """The distinct words of some texts, each worked out once."""

    def __init__(self, vocabulary: Vocabulary, texts: Sequence[Text]) -> None:
        rows = {"": 0}  # the padding
        self.texts = [[rows.setdefault(word, len(rows)) for word in text] for text in texts]
        pieces, weights = zip(*map(vocabulary.word, rows), strict=True)
        ids, starts = (
            torch.tensor(list(numbers), dtype=torch.long, device=vocabulary.table.device)
            for numbers in (chain.from_iterable(pieces), accumulate(map(len, pieces[:-1]), initial=0))
        )
        distinct, places = ids.unique(return_inverse=True)
        self.vectors = F.normalize(F.embedding_bag(places, vocabulary.meanings(distinct), starts))
        self.weights = self.vectors.new_tensor(weights)

    def bags(self, indices: Sequence[int]) -> Bags:
        table = np.zeros((len(indices), max(1, *(len(self.texts[at]) for at in indices))), np.int64)
        for row, at in zip(table, indices, strict=True):
            row[: len(self.texts[at])] = self.texts[at]
        rows = torch.from_numpy(table).to(self.vectors.device)
        return Bags(F.embedding(rows, self.vectors), self.weights[rows])


def overlap(texts: Bags, others: Bags) -> Tensor:
    """[..., texts, OVERLAP_WIDTH]. The weights of `texts` may have leading dimensions, as in explaining."""
    best = ((texts.vectors @ others.vectors.mT) * (others.weights > LEAST_WEIGHT)[:, None]).amax(-1).relu()
    weights = texts.weights[..., None, :]
    matched = (weights @ torch.stack([best, best > SAME_WORD, best > KINDRED_WORD], -1)).squeeze(-2)
    shares = matched[..., :2] / (weights.sum(-1) + 1)
    ours, theirs = weights @ texts.vectors, others.weights[:, None] @ others.vectors
    likeness = (ours * theirs).sum(-1) / ((ours.square().sum(-1) + 1) * (theirs.square().sum(-1) + 1)).sqrt()
    return torch.cat([shares * 4, matched[..., 1:].log1p(), likeness * 4], -1)


def compared_texts(prepared: Prepared, index: int) -> tuple[Text, Text, Text]:
    """The comment, its post and its parent."""
    own, parent = (
        [] if at is None else [word.plain for word in prepared.words[at][:MOST_WORDS]]
        for at in (index, prepared.tree.parents[index])
    )
    return own, list(chain.from_iterable(prepared.post))[:MOST_WORDS], parent


def word_overlaps(vocabulary: Vocabulary, comments: Sequence[tuple[Prepared, int]], budget: int) -> Tensor:
    """[comments, 2, OVERLAP_WIDTH]: with the post, and with the parent. `budget` is a batch's words."""
    found = vocabulary.blank.new_zeros(len(comments), 2, OVERLAP_WIDTH)
    for start in range(0, len(comments), COMMENTS_AT_ONCE):
        texts = [
            text for each in comments[start : start + COMMENTS_AT_ONCE] for text in compared_texts(*each)
        ]
        pairs = [(own, own + side) for own in range(0, len(texts), 3) for side in (1, 2) if texts[own + side]]
        if not pairs:
            continue
        lexicon = Lexicon(vocabulary, texts)
        for batch in batches_by_tokens([max(len(texts[at]) for at in pair) for pair in pairs], budget):
            own, others = zip(*(pairs[at] for at in batch), strict=True)
            rows, sides = [start + at // 3 for at in others], [at % 3 - 1 for at in others]
            found[rows, sides] = overlap(lexicon.bags(own), lexicon.bags(others))
    return found
