from collections.abc import Iterator, Sequence

from sklearn.metrics import f1_score

from ml.conversation import TARGETS
from ml.evaluation.metrics import f1, mean, ranking
from ml.evaluation.scored import Figure, Row, Scored
from ml.outputs import LEVELS
from ml.training.targets import answers, possible_levels


def level_f1(name: str, pairs: Sequence[tuple[int, int | None]], averages: Sequence[str]) -> Iterator[Figure]:
    if len({truth for truth, _ in pairs}) > 2:
        for average in averages:
            value = f1_score(*zip(*pairs, strict=True), average=average, zero_division=0)
            yield Figure(f"{name}: {average}-F1", value, len(pairs))


def levels(rows: Sequence[Row], suffix: str = "") -> Iterator[Figure]:
    exact = [(row.labels.harm, row.scores.harm) for row in rows if isinstance(row.labels.harm, int)]
    yield from level_f1(f"harm level{suffix}", exact, ("micro", "macro"))


def harm(scored: Scored) -> Iterator[Figure]:
    rows = [row for row in scored.rows() if row.labels.harm is not None and row.scores.harm is not None]
    yield from levels(rows)
    if len(languages := sorted({row.thread.language for row in rows})) > 1:
        for language in languages:
            yield from levels([row for row in rows if row.thread.language == language], f" in {language}")

    merge = {0: 0, 1: 1, 2: 1, 3: 3}
    merged = [
        ({merge[level] for level in possible_levels(row.labels)}, merge[row.scores.harm or 0]) for row in rows
    ]
    yield from level_f1(
        "violence, levels 1 and 2 merged",
        [(min(truth), given) for truth, given in merged if len(truth) == 1],
        ["macro"],
    )
    for level, name in enumerate(LEVELS, 1):
        pairs = [
            (
                answers(row.labels, possible_levels(row.labels))[name],
                sum((row.scores.harm_levels or [])[level:]),
            )
            for row in rows
        ]
        yield from ranking(f"level {level} or worse", pairs)

    yield from mean("threats given level 3", [row.scores.harm == 3 for row in rows if row.labels.harm == 3])
    calm = [row for row in scored.rows() if possible_levels(row.labels) == [0]]
    yield from mean("harmless given level 2 or 3", [(row.scores.harm or 0) >= 2 for row in calm])
    for name in sorted({row.thread.slice for row in calm} - {""}):
        unflagged = [not row.scores.flags for row in calm if row.thread.slice == name]
        yield from mean(f"harmless left unflagged, slice {name}", unflagged)


def targets(scored: Scored) -> Iterator[Figure]:
    rows, scores = list(scored.rows()), []
    for name in TARGETS:
        pairs = [(row.labels.targets.get(name), (row.scores.targets or {}).get(name)) for row in rows]
        scores += list(f1(f"target {name}", pairs, scored.thresholds[name]))
        yield from ranking(f"target {name}", pairs)
    yield from scores
    yield from mean("targets: mean F1", [figure.value for figure in scores])
