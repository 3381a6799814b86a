"""Training the n-gram member: one logistic regression for each question."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from tqdm import tqdm

from ml.harm.ngrams import NgramMember, count_words
from ml.outputs import COLUMN, OUTPUTS
from ml.training.examples import Example

LEAST_EXAMPLES = 20  # of each answer, for a language to get a model of its own
PENALTY, PRIOR_EXAMPLES, LEAST_EMPHASIS = 1 / 0.7, 4, 0.75


def emphasis(features: sparse.csr_matrix, answers: np.ndarray) -> np.ndarray:
    """Larger for an n-gram that leans to one answer, so that the penalty holds it back less (NBSVM)."""
    yes, no = (np.bincount(features[answers == each].indices, minlength=features.shape[1]) for each in (1, 0))
    share = yes.sum() / (yes.sum() + no.sum())
    odds = (yes / share + PRIOR_EXAMPLES) / (no / (1 - share) + PRIOR_EXAMPLES)
    return (LEAST_EMPHASIS + np.abs(np.log(odds))).astype(np.float32)


def train_ngrams(member: NgramMember, examples: Sequence[Example]) -> None:
    uses, grams = count_words([tuple(chain.from_iterable(each.windows)) for each in examples])
    counts = uses @ grams
    idf = np.log((1 + counts.shape[0]) / (1 + np.bincount(counts.indices, minlength=counts.shape[1]))) + 1
    counts.data *= idf[counts.indices]
    features = normalize(counts, copy=False)
    targets = np.array([each.row for each in examples])
    # One table serves all sets of a language, so a small set needs more weight here than elsewhere.
    repeats = np.array([each.repeats**2 for each in examples]).clip(1, 5)
    member.idf.copy_(torch.from_numpy(idf * 255 / idf.max()).round())
    english = targets[:, COLUMN["english"]] == 1
    for column in tqdm(range(len(OUTPUTS)), "n-grams"):
        wanted, known = targets[:, column], ~np.isnan(targets[:, column])
        groups = [known & english, known & ~english]
        if min((wanted[rows] == answer).sum() for rows in groups for answer in (0, 1)) < LEAST_EXAMPLES:
            groups = [known]
        for language, rows in enumerate(groups):
            served = slice(language, None)  # the first serves both, unless a second follows
            if len(set(wanted[rows])) < 2:
                member.bias[served, column] = 8 if 1 in wanted else -8
                continue
            model = LogisticRegression(alpha=PENALTY, max_iter=300)
            stress = emphasis(features[rows], wanted[rows])
            model.fit(features[rows] @ sparse.diags(stress), wanted[rows], repeats[rows])
            weights = torch.from_numpy((model.coef_ * stress).T)
            member.scale[served, column] = scale = weights.abs().max().item() / 127
            member.weights[:, served, column] = (weights / scale).round()
            member.bias[served, column] = float(model.intercept_[0])
