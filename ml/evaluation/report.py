"""Every figure that a corpus's labels can support, set by set."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ml.evaluation.collaboration import collaboration
from ml.evaluation.derailment import any_reason, attack, derailment, forecast
from ml.evaluation.explanations import explanations
from ml.evaluation.harm import harm, targets
from ml.evaluation.metrics import f1
from ml.evaluation.scored import Figure, Scored, score_set
from ml.scorer import Scorer
from ml.training.corpus import Set
from ml.training.noise import noisy_thread

MEASURES = (derailment, forecast, attack, collaboration, harm, targets)


def under_noise(scorer: Scorer, source: Set, scored: Scored) -> Iterator[Figure]:
    for clean in f1("derailed", any_reason(scored), 0.5):
        rng = random.Random(0)
        noisy = score_set(
            scorer, replace(source, threads=[noisy_thread(thread, rng) for thread in source.threads])
        )
        for figure in f1("derailed", any_reason(noisy), 0.5):
            yield Figure(
                "derailed: F1 lost with noise in 15% of words", clean.value - figure.value, figure.cases
            )


def report(scorer: Scorer, sets: Sequence[Set]) -> Iterator[tuple[str, Figure]]:
    with_targets = []
    for source in sets:
        scored = score_set(scorer, source)
        parts = [
            *(measure(scored) for measure in MEASURES),
            under_noise(scorer, source, scored),
            explanations(scorer, scored),
        ]
        yield from ((source.name, figure) for part in parts for figure in part)
        # No one set has all five targets, so those that cover most of them are also pooled.
        if len({name for row in scored.rows() for name, given in row.labels.targets.items() if given}) >= 4:
            with_targets.append((source.name, scored))
    if len(with_targets) > 1:
        pooled = Scored(
            [pair for _, scored in with_targets for pair in scored.threads], scorer.manifest.thresholds
        )
        yield from (("+".join(name for name, _ in with_targets), figure) for figure in targets(pooled))
