"""Training the ensemble's three members on every labelled comment."""

import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from torch import Tensor, nn
from torch.nn import functional as F
from tqdm import tqdm

from ml.encoders.tokens import batches_by_tokens, padded
from ml.harm.members import Answer
from ml.harm.ngrams import NgramMember, count_words
from ml.outputs import COLUMN, JUDGED, LEVELS, OUTPUTS, columns
from ml.reading import mean_token, pool_logits, pool_mean
from ml.text.words import Window
from ml.training.cache import CachedReader
from ml.training.loop import fit, known_loss
from ml.training.material import Item, is_lone_comment
from ml.training.targets import corpus_row

RARE_WEIGHTS = {"threat": 4.0, "caste": 3.0, "descent": 1.5, "new_topic": 2.0, "spam": 1.5}
CONTRASTIVE_WEIGHT, TEMPERATURE = 0.1, 0.2
SMALL_SET = 4000  # a smaller set is seen several times an epoch, up to five
CALM_THREAD_SHARE = 0.4  # of their calm comments, in each epoch
BATCH_WORDS = 2200


@dataclass(frozen=True)
class Example:
    windows: list[Window]
    row: list[float]
    repeats: float
    encoded: bool


def repeats_for(set_size: int) -> float:
    return min(max(SMALL_SET / set_size, 1), 5)


def examples_of(items: Sequence[Item]) -> list[Example]:
    sizes = Counter(item.source.name for item in items if not item.synthetic)
    examples = []
    for item in items:
        for index, windows in enumerate(item.prepared.windows):
            row = corpus_row(item.thread, index)
            # Under a photo the labels depend on the photo, which the members do not see.
            if not windows or item.thread.images or all(map(math.isnan, row[: COLUMN["english"]])):
                continue
            if is_lone_comment(item.thread):
                repeats = 1 if item.synthetic else repeats_for(sizes[item.source.name])
            else:
                repeats = (
                    1
                    if 1 in row[: len(JUDGED)] or not math.isnan(row[COLUMN["attack_next"]])
                    else CALM_THREAD_SHARE
                )
            examples.append(Example(windows, row, repeats, item.encoded))
    return examples


def contrastive_loss(hidden: Tensor, targets: Tensor) -> Tensor:
    """InfoNCE, in which comments of one harm level are each other's positives."""
    levels = targets[:, columns(*LEVELS)].sum(1)
    hidden, levels = F.normalize(hidden[~levels.isnan()]), levels[~levels.isnan()]
    itself = torch.eye(len(levels), dtype=torch.bool, device=hidden.device)
    positives = (levels[:, None] == levels) & ~itself
    log_shares = (hidden @ hidden.T / TEMPERATURE).masked_fill(itself, -1e4).log_softmax(1)
    return -((log_shares * positives).sum(1) / positives.sum(1).clamp(min=1)).sum() / len(targets)


def epoch_batches(examples: Sequence[Example], rng: random.Random) -> list[list[Example]]:
    drawn = [each for each in examples for _ in range(int(each.repeats + rng.random()))]
    rng.shuffle(drawn)
    batches = []
    for start in range(0, len(drawn), 4096):
        part = drawn[start : start + 4096]
        sizes = [max(len(each.windows) * max(map(len, each.windows)), 16) for each in part]
        batches += [[part[row] for row in rows] for rows in batches_by_tokens(sizes, BATCH_WORDS)]
    return rng.sample(batches, len(batches))


def train_neural(
    member: nn.Module,
    answer: Callable[[list[Window]], Answer],
    examples: Sequence[Example],
    checkpoint: Path,
    seed: int,
    epochs: int,
    contrastive_weight: float = CONTRASTIVE_WEIGHT,
) -> None:
    device = next(member.parameters()).device
    rare = torch.tensor([RARE_WEIGHTS.get(name, 1.0) for name in OUTPUTS], device=device)

    def loss(batch: list[Example]) -> Tensor:
        windows = [window for each in batch for window in each.windows]
        words = torch.tensor([float(len(window)) for window in windows], device=device)
        counts = torch.tensor([len(each.windows) for each in batch], device=device)
        targets = torch.tensor([each.row for each in batch], device=device)
        logits, hidden = answer(windows)
        total = known_loss(pool_logits(logits, words, counts), targets, rare.where(targets == 1, 1))
        total = total + contrastive_weight * contrastive_loss(pool_mean(hidden, words, counts), targets)
        return total * len(batch) / 64  # a comment counts the same in a batch of long ones

    fit(
        member,
        lambda rng: epoch_batches(examples, rng),
        loss,
        checkpoint,
        seed=seed,
        epochs=epochs,
        rate=2e-3,
    )


def train_english(
    reader: CachedReader, examples: Sequence[Example], work: Path, seed: int, epochs: int = 4
) -> None:
    member = reader.members.english

    def answer(windows: list[Window]) -> Answer:
        encoded, mask = reader.cache[windows]
        kept = mask & (torch.rand(mask.shape, device=mask.device) > 0.05)
        kept[:, 0] = True
        return member(encoded, kept)

    train_neural(
        member, answer, [each for each in examples if each.encoded], work / "english.pt", seed, epochs
    )


def train_multilingual(
    reader: CachedReader, examples: Sequence[Example], work: Path, seed: int, epochs: int = 3
) -> None:
    member, vocabulary = reader.members.multilingual, reader.vocabulary

    def answer(windows: list[Window]) -> Answer:
        ids, _, mask = padded([vocabulary.tokenize(window) for window in windows], reader.device)
        kept = torch.rand(*ids.shape, 1, device=ids.device) > 0.08
        return member(member.embed(ids, vocabulary.embed(ids)) * kept, mask)

    train_neural(member, answer, examples, work / "multilingual.pt", seed, epochs)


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


@torch.no_grad()
def fit_style(reader: CachedReader, examples: Sequence[Example], seed: int) -> None:
    """Whitened principal components of the mean token."""
    windows = [window for each in examples if each.encoded and each.repeats < 1 for window in each.windows]
    windows = random.Random(seed).choices(
        windows or [each.windows[0] for each in examples if each.encoded], k=8192
    )
    means = torch.cat(
        [mean_token(*reader.cache[windows[start : start + 256]]) for start in range(0, 8192, 256)]
    )
    style = reader.members.style
    variances, directions = torch.linalg.eigh(means.T.cov())
    style.weight.copy_((directions / (variances + 1e-3).sqrt()).T[-style.out_features :] / 2)
    style.bias.copy_(-style.weight @ means.mean(0))
