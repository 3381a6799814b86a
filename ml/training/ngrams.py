"""Training the n-gram member: one logistic regression for each question."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from tqdm import tqdm

from ml.harm.ngrams import NgramMember, count_words
from ml.outputs import COLUMN, OUTPUTS
from ml.training.examples import Example

LEAST_EXAMPLES = 20  # of each answer, for a language to get a model of its own


def train_ngrams(member: NgramMember, examples: Sequence[Example], seed: int) -> None:
    uses, grams = count_words([tuple(chain.from_iterable(each.windows)) for each in examples])
    counts = uses @ grams
    idf = np.log((1 + counts.shape[0]) / (1 + np.bincount(counts.indices, minlength=counts.shape[1]))) + 1
    counts.data *= idf[counts.indices]
    features = normalize(counts, copy=False)
    targets = np.array([each.row for each in examples])
    repeats = np.array([max(each.repeats, 1) for each in examples])
    member.idf.copy_(torch.from_numpy(idf))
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
            model = LogisticRegression(C=3, solver="liblinear", dual=True, tol=0.1, random_state=seed)
            weights = torch.from_numpy(model.fit(features[rows], wanted[rows], repeats[rows]).coef_.T)
            member.scale[served, column] = scale = weights.abs().max().item() / 127
            member.weights[:, served, column] = (weights / scale).round()
            member.bias[served, column] = model.intercept_[0]
