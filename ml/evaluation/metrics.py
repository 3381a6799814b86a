"""Figures from pairs of truth and prediction. A figure that the labels cannot support is left out."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from ml.evaluation.scored import Figure

CALIBRATION_BINS = 10

Pair = tuple[bool | None, float | None]


def known(pairs: Iterable[Pair]) -> tuple[np.ndarray, np.ndarray]:
    truth, chances = np.array([pair for pair in pairs if None not in pair], dtype=float).reshape(-1, 2).T
    return truth > 0, chances


def has_both(truth: np.ndarray) -> bool:
    return bool(truth.any() and not truth.all())


def calibration_error(truth: np.ndarray, chances: np.ndarray) -> float:
    bins = np.minimum(chances * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, truth - chances)).sum() / len(truth))


def ranking(name: str, pairs: Iterable[Pair]) -> Iterator[Figure]:
    truth, chances = known(pairs)
    if has_both(truth):
        yield Figure(f"{name}: AUC", roc_auc_score(truth, chances), len(truth))
        yield Figure(f"{name}: calibration error", calibration_error(truth, chances), len(truth))


def f1(name: str, pairs: Iterable[Pair], threshold: float, average: str = "binary") -> Iterator[Figure]:
    truth, chances = known(pairs)
    if has_both(truth):
        title = "F1" if average == "binary" else f"{average}-F1"
        yield Figure(f"{name}: {title}", f1_score(truth, chances >= threshold, average=average), len(truth))


def mean(name: str, values: Sequence[float]) -> Iterator[Figure]:
    if values:
        yield Figure(name, float(np.mean(values)), len(values))
