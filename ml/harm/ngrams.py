"""The ensemble's linear member: tf-idf of character n-grams, which no spelling surprises."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from torch import Tensor, nn

from ml.outputs import OUTPUTS
from ml.text.words import Window

BUCKETS = 1 << 19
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


class NgramMember(nn.Module):
    idf: Tensor
    weights: Tensor
    scale: Tensor
    bias: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("idf", torch.ones(BUCKETS))
        self.register_buffer("weights", torch.zeros(BUCKETS, len(OUTPUTS), dtype=torch.int8))
        self.register_buffer("scale", torch.zeros(len(OUTPUTS)))
        self.register_buffer("bias", torch.zeros(len(OUTPUTS)))

    def word_terms(self, windows: Sequence[Window]) -> Tensor:
        """[words of all the windows, outputs]: what each word adds to its window's logits."""
        uses, grams = count_words(windows)
        buckets, compact = np.unique(grams.indices, return_inverse=True)
        rows = torch.from_numpy(buckets).to(self.idf.device)
        values = grams.data * self.idf[rows].cpu().numpy()[compact]
        grams = sparse.csr_matrix((values, compact, grams.indptr), (grams.shape[0], len(buckets)))
        terms = (grams @ (self.weights[rows] * self.scale).cpu().numpy())[uses.indices]
        sizes = np.diff(uses.indptr)
        lengths = sparse.linalg.norm(uses @ grams, axis=1)
        return torch.from_numpy(terms / lengths.repeat(sizes)[:, None]).to(self.bias)

    def forward(self, windows: Sequence[Window]) -> Tensor:
        sizes = torch.tensor([len(window) for window in windows], device=self.bias.device)
        return torch.segment_reduce(self.word_terms(windows), "sum", lengths=sizes) + self.bias
