"""Labels as the models' columns. NaN is unknown."""

import math

from ml.conversation import (
    BEHAVIOURS,
    HORIZONS,
    REASONS,
    TARGETS,
    Comment,
    CommentLabels,
    Thread,
    ThreadLabels,
)
from ml.outputs import COLUMN, JUDGED, LEVELS, OUTPUTS
from ml.tree import Tree


def possible_levels(labels: CommentLabels) -> list[int]:
    """The harm levels that the labels allow. What is not toxic is level 0, unless it is said to be more."""
    if isinstance(labels.harm, int):
        return [labels.harm]
    levels: list[int] = list(labels.harm or (0, 1, 2, 3))
    if labels.toxic is False and 0 in levels:
        return [0]
    return [level for level in levels if level or not labels.toxic] or levels


def answers(labels: CommentLabels, levels: list[int]) -> dict[str, bool | None]:
    found: dict[str, bool | None] = {reason: getattr(labels, reason) for reason in REASONS}
    for level, name in enumerate(LEVELS, 1):
        found[name] = True if min(levels) >= level else False if max(levels) < level else None
    return found | {target: labels.targets.get(target) for target in TARGETS}


def as_row(found: dict[str, bool | None], names: tuple[str, ...] = JUDGED) -> list[float]:
    return [math.nan if (answer := found.get(name)) is None else float(answer) for name in names]


def corpus_row(thread: Thread, index: int) -> list[float]:
    """With what the labels imply, since each set of a corpus answers only some of the questions."""
    labels = thread.comments[index].labels or CommentLabels()
    levels = possible_levels(labels)
    found = answers(labels, levels)
    if levels == [0] and not labels.targets:
        # Political talk can polarise without hostility, so only an outright level 0 rules that out.
        found |= {target: False for target in TARGETS if target != "political" or labels.harm == 0}
    if thread.labels and index == len(thread.comments) - 1:
        found["attack_next"] = thread.labels.derails
    found["english"] = thread.language in ("", "en")
    return as_row(found, OUTPUTS)


def thread_row(labels: ThreadLabels | None) -> list[float]:
    labels = labels or ThreadLabels()
    found: dict[str, bool | None] = {name: labels.behaviours.get(name) for name in BEHAVIOURS}
    return as_row({"collaborative": labels.collaborative, **found}, ("collaborative", *BEHAVIOURS))


def is_derailed(comment: Comment) -> bool | None:
    reasons = [getattr(comment.labels, reason, None) for reason in REASONS]
    return True if any(reasons) else None if None in reasons else False


def futures(thread: Thread, tree: Tree) -> list[tuple[float, int]]:
    """Per comment: how many levels down the first derailment lies (or infinity), and how many were seen."""
    nearest, seen = [math.inf] * len(tree.parents), [0] * len(tree.parents)
    for index in sorted(range(len(seen)), key=tree.depths.__getitem__, reverse=True):
        derailed = is_derailed(thread.comments[index])
        if (parent := tree.parents[index]) is not None and derailed is not None:
            nearest[parent] = min(nearest[parent], 1 if derailed else nearest[index] + 1)
            seen[parent] = max(seen[parent], seen[index] + 1)
    return list(zip(nearest, seen, strict=True))


def hazard_rows(thread: Thread, tree: Tree) -> list[list[float]]:
    """Levels past the first derailment, or past where the thread was cut, are unknown."""
    levels = range(1, max(HORIZONS) + 1)
    return [
        [float(level == nearest) if level <= min(nearest, seen) else math.nan for level in levels]
        for nearest, seen in futures(thread, tree)
    ]


def thread_rows(thread: Thread, tree: Tree) -> list[list[float]]:
    """Where replies are labelled, they also say whether an attack came next, at its everyday rate."""
    rows = [corpus_row(thread, index) for index in range(len(thread.comments))]
    attack = COLUMN["attack_next"]
    for comment, parent in zip(thread.comments, tree.parents, strict=True):
        if (
            parent is not None
            and comment.labels
            and comment.labels.toxic is not None
            and rows[parent][attack] != 1
        ):
            rows[parent][attack] = float(comment.labels.toxic)
    return rows
