"""Training the ensemble's two neural members on every labelled comment."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ml.encoders.tokens import WordTokenizer, batches_by_tokens, padded
from ml.harm.members import Answer
from ml.outputs import COLUMN, LEVELS, OUTPUTS, columns
from ml.reader import mean_token
from ml.reading import pool_logits, pool_mean
from ml.text.words import Window
from ml.training.cache import CachedReader
from ml.training.examples import Example
from ml.training.loop import fit, known_loss

RARE_WEIGHTS = {"threat": 4.0, "caste": 3.0, "descent": 1.5, "new_topic": 2.0, "spam": 1.5}
CONTRASTIVE_WEIGHT, TEMPERATURE = 0.1, 0.2
ENGLISH_SHARE = 0.5


def contrastive_loss(hidden: Tensor, targets: Tensor) -> Tensor:
    """InfoNCE, in which comments of one harm level are each other's positives."""
    levels = targets[:, columns(*LEVELS)].sum(1)
    hidden, levels = F.normalize(hidden[~levels.isnan()]), levels[~levels.isnan()]
    itself = torch.eye(len(levels), dtype=torch.bool, device=hidden.device)
    positives = (levels[:, None] == levels) & ~itself
    log_shares = (hidden @ hidden.T / TEMPERATURE).masked_fill(itself, -1e4).log_softmax(1)
    return -((log_shares * positives).sum(1) / positives.sum(1).clamp(min=1)).sum() / len(targets)


def epoch_batches(
    examples: Sequence[Example], tokenize: WordTokenizer, batch_tokens: int, rng: random.Random
) -> list[list[Example]]:
    drawn = [each for each in examples for _ in range(int(each.repeats + rng.random()))]
    rng.shuffle(drawn)
    batches = []
    for start in range(0, len(drawn), 4096):
        part = drawn[start : start + 4096]
        sizes = [
            max(len(each.windows) * max(len(tokenize(window).ids) for window in each.windows), 24)
            for each in part
        ]
        batches += [[part[row] for row in rows] for rows in batches_by_tokens(sizes, batch_tokens)]
    return rng.sample(batches, len(batches))


def train_neural(
    member: nn.Module,
    answer: Callable[[list[Window]], Answer],
    tokenize: WordTokenizer,
    examples: Sequence[Example],
    checkpoint: Path,
    seed: int,
    epochs: int,
    *,
    rate: float = 2e-3,
    batch_tokens: int = 3000,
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
        lambda rng: epoch_batches(examples, tokenize, batch_tokens, rng),
        loss,
        checkpoint,
        seed=seed,
        epochs=epochs,
        rate=rate,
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

    encoded = [each for each in examples if each.encoded]
    train_neural(member, answer, reader.encoder.tokenize, encoded, work / "english.pt", seed, epochs)


def train_multilingual(
    reader: CachedReader,
    examples: Sequence[Example],
    work: Path,
    seed: int,
    epochs: int = 3,
    contrastive_weight: float = CONTRASTIVE_WEIGHT,
) -> None:
    member, vocabulary = reader.members.multilingual, reader.vocabulary

    def answer(windows: list[Window]) -> Answer:
        ids, _, mask = padded([vocabulary.tokenize(window) for window in windows], reader.device)
        kept = torch.rand(*ids.shape, 1, device=ids.device) > 0.08
        return member(member.embed(ids, vocabulary.meanings(ids)) * kept, mask)

    # English has a stronger member, so here it only needs to anchor the other languages.
    examples = [
        replace(each, repeats=each.repeats * ENGLISH_SHARE) if each.row[COLUMN["english"]] else each
        for each in examples
    ]
    train_neural(
        member,
        answer,
        vocabulary.tokenize,
        examples,
        work / "multilingual.pt",
        seed,
        epochs,
        contrastive_weight=contrastive_weight,
    )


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
