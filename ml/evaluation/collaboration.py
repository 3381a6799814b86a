from collections.abc import Iterator

from ml.conversation import BEHAVIOURS
from ml.evaluation.metrics import f1, mean, ranking
from ml.evaluation.scored import Figure, Scored


def collaboration(scored: Scored) -> Iterator[Figure]:
    threads = [(thread.labels, result) for thread, result in scored.threads if thread.labels]
    pairs = [(labels.collaborative, result.collaborative) for labels, result in threads]
    yield from f1("collaborative", pairs, scored.thresholds["collaborative"], "macro")
    yield from ranking("collaborative", pairs)
    scores = []
    for name in BEHAVIOURS:
        pairs = [
            (labels.behaviours.get(name), (result.behaviours or {}).get(name)) for labels, result in threads
        ]
        scores += list(f1(name, pairs, 0.5, "macro"))
        yield from ranking(name, pairs)
    yield from scores
    yield from mean("behaviours: mean macro-F1", [figure.value for figure in scores])
