from collections.abc import Iterator

from ml.conversation import HORIZONS, REASONS
from ml.evaluation.metrics import Pair, f1, mean, ranking
from ml.evaluation.scored import Figure, Scored
from ml.training.targets import futures, is_derailed
from ml.tree import reply_tree

TOP_SHARE = 0.02


def any_reason(scored: Scored) -> list[Pair]:
    return [
        (is_derailed(row.comment), any(flag in REASONS for flag in row.scores.flags)) for row in scored.rows()
    ]


def derailment(scored: Scored) -> Iterator[Figure]:
    rows = list(scored.rows())
    if any(is_derailed(row.comment) is False for row in rows):
        ranked = sorted(
            (row for row in rows if is_derailed(row.comment) is not None),
            key=lambda row: -(row.scores.derailed or 0),
        )
        yield from f1("derailed", any_reason(scored), 0.5)
        yield from ranking("derailed", [(is_derailed(row.comment), row.scores.derailed) for row in ranked])
        top = ranked[: round(len(ranked) * TOP_SHARE)]
        yield from mean("derailed: right among the top 2%", [bool(is_derailed(row.comment)) for row in top])
    for reason in REASONS:
        pairs = [(getattr(row.labels, reason), getattr(row.scores, reason)) for row in rows]
        yield from f1(reason, pairs, scored.thresholds[reason])
        yield from ranking(reason, pairs)
    for name in sorted({row.thread.slice for row in rows} - {""}):
        pairs = [(row.labels.off_topic, row.scores.off_topic) for row in rows if row.thread.slice == name]
        yield from ranking(f"off_topic, slice {name}", pairs)


def forecast(scored: Scored) -> Iterator[Figure]:
    """On clean comments with a follow-up. A warning is the 3-reply forecast passing its threshold."""
    pairs: dict[int, list[Pair]] = {steps: [] for steps in HORIZONS}
    leads, missed = [], []
    threshold = scored.thresholds["forecast"]
    for thread, result in scored.threads:
        tree = reply_tree(thread)
        clean = [is_derailed(comment) is False for comment in thread.comments]
        for is_clean, scores, (nearest, seen) in zip(
            clean, result.comments, futures(thread, tree), strict=True
        ):
            for steps in HORIZONS if is_clean and seen else ():
                pairs[steps].append(
                    (nearest <= steps, scores.forecast[str(steps)] if scores.forecast else None)
                )
        warns = [bool(scores.forecast and scores.forecast["3"] >= threshold) for scores in result.comments]
        for index, comment in enumerate(thread.comments):
            before = tree.chain(index)[:-1] if is_derailed(comment) else []
            if before and all(clean[at] for at in before):
                warnings = [len(before) - position for position, at in enumerate(before) if warns[at]]
                missed.append(not warnings)
                leads += warnings[:1]
    for steps in HORIZONS:
        yield from ranking(f"derails within {steps}", pairs[steps])
    yield from mean("forecast: mean horizon, in comments", leads)
    yield from mean("forecast: derailments with no warning", missed)
    calm = [chance for derails, chance in pairs[3] if not derails and chance is not None]
    yield from mean("forecast: false alarms", [chance >= threshold for chance in calm])


def attack(scored: Scored) -> Iterator[Figure]:
    threads = [(thread.labels, result) for thread, result in scored.threads if result.comments]
    yield from ranking(
        "attack next",
        [(labels.derails, result.comments[-1].attack_forecast) for labels, result in threads if labels],
    )
