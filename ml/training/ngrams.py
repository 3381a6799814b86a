"""Training the n-gram member: one logistic regression for each question."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from tqdm import tqdm

from ml.harm.ngrams import NgramMember, count_words
from ml.outputs import OUTPUTS
from ml.training.examples import RARE_WEIGHTS, Example


def train_ngrams(member: NgramMember, examples: Sequence[Example], seed: int) -> None:
    uses, grams = count_words([tuple(chain.from_iterable(each.windows)) for each in examples])
    counts = uses @ grams
    idf = np.log((1 + counts.shape[0]) / (1 + np.bincount(counts.indices, minlength=counts.shape[1]))) + 1
    counts.data *= idf[counts.indices]
    features = normalize(counts, copy=False)
    targets = np.array([each.row for each in examples])
    repeats = np.array([max(each.repeats, 1) for each in examples])
    member.idf.copy_(torch.from_numpy(idf))
    for column, name in enumerate(tqdm(OUTPUTS, "n-grams")):
        rows = ~np.isnan(wanted := targets[:, column])
        if len(set(wanted[rows])) < 2:
            member.bias[column] = 8 if 1 in wanted else -8
            continue
        balance = {0: 1, 1: RARE_WEIGHTS.get(name, 1.0)}
        model = LogisticRegression(
            C=3, solver="liblinear", dual=True, tol=0.1, class_weight=balance, random_state=seed
        )
        weights = torch.from_numpy(model.fit(features[rows], wanted[rows], repeats[rows]).coef_[0])
        member.scale[column] = weights.abs().max() / 127
        member.weights[:, column] = (weights / member.scale[column].item()).round()
        member.bias[column] = model.intercept_[0]
