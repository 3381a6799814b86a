"""The ensemble's linear member: tf-idf of character n-grams, which no spelling surprises."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from torch import Tensor, nn

from ml.outputs import COLUMN, OUTPUTS
from ml.text.words import Window

BUCKETS = 1 << 19
LANGUAGES = 2  # English and the rest: their labels and their words differ too much to share weights
HASHER = HashingVectorizer(
    analyzer="char_wb",
    ngram_range=(2, 5),
    n_features=BUCKETS,
    alternate_sign=False,
    norm=None,
    dtype=np.float32,
)


def count_words(windows: Sequence[Window]) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """[windows, distinct words] and [distinct words, BUCKETS], so that each word is hashed once."""
    distinct: dict[str, int] = {}
    words = [distinct.setdefault(word, len(distinct)) for window in windows for word in window]
    starts = np.cumsum([0, *map(len, windows)])
    uses = sparse.csr_matrix((np.ones(len(words), np.float32), words, starts), (len(windows), len(distinct)))
    return uses, HASHER.transform(distinct)


def englishness(logits: Tensor) -> Tensor:
    """Nearly 0 or 1. Mixed text goes to the other languages' models, which were trained on much of it."""
    return torch.sigmoid(3 * (logits[..., COLUMN["english"]] - 1))


class NgramMember(nn.Module):
    idf: Tensor
    weights: Tensor
    scale: Tensor
    bias: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("idf", torch.ones(BUCKETS, dtype=torch.uint8))  # at any scale
        self.register_buffer("weights", torch.zeros(BUCKETS, LANGUAGES, len(OUTPUTS), dtype=torch.int8))
        self.register_buffer("scale", torch.zeros(LANGUAGES, len(OUTPUTS)))
        self.register_buffer("bias", torch.zeros(LANGUAGES, len(OUTPUTS)))

    def word_terms(self, windows: Sequence[Window]) -> Tensor:
        """[words of all the windows, LANGUAGES, outputs]: what each word adds to its window's logits."""
        uses, grams = count_words(windows)
        buckets, compact = np.unique(grams.indices, return_inverse=True)
        rows = torch.from_numpy(buckets).to(self.idf.device)
        values = grams.data * self.idf[rows].cpu().numpy()[compact]
        grams = sparse.csr_matrix((values, compact, grams.indptr), (grams.shape[0], len(buckets)))
        terms = (grams @ (self.weights[rows] * self.scale).flatten(1).cpu().numpy())[uses.indices]
        sizes = np.diff(uses.indptr)
        lengths = sparse.linalg.norm(uses @ grams, axis=1)
        return (
            torch.from_numpy(terms / lengths.repeat(sizes)[:, None]).to(self.bias).view(-1, *self.bias.shape)
        )

    def blend(self, sums: Tensor, as_written: Tensor) -> Tensor:
        """The two languages' logits, by how English the window is."""
        logits, english = sums + self.bias, englishness((as_written + self.bias)[:, :1])
        return logits[:, 1].lerp(logits[:, 0], english)

    def forward(self, windows: Sequence[Window]) -> Tensor:
        sizes = torch.tensor([len(window) for window in windows], device=self.bias.device)
        sums = torch.segment_reduce(self.word_terms(windows), "sum", lengths=sizes)
        return self.blend(sums, sums)
