"""Reads a thread's forecasts against what then happened."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ml.tree import Tree

HORIZON = 3
CURVE_LENGTH = 20


@dataclass(frozen=True)
class Turn:
    """One comment. `risk` is the chance that a reply within the horizon derails."""

    pk: int
    risk: float | None
    derailed: bool
    recent: bool = True


@dataclass
class Reading:
    """Named as the columns of Outlook."""

    risk: float | None = None
    curve: list[float] = field(default_factory=list)
    turned_by_id: int | None = None
    derailed: int = 0
    foreseen: int = 0
    first_warning_id: int | None = None
    lead: int | None = None
    warned: int = 0
    warned_derailed: int = 0
    unwarned: int = 0
    unwarned_derailed: int = 0


def read_forecasts(turns: Sequence[Turn], tree: Tree, threshold: float) -> Reading:
    calm = {
        index: turn.risk for index, turn in enumerate(turns) if turn.risk is not None and not turn.derailed
    }
    # For each comment under a warning, where the unbroken run of warnings down to it began.
    began: dict[int, int] = {}
    for index in sorted(calm, key=tree.depths.__getitem__):
        if calm[index] >= threshold:
            parent = tree.parents[index]
            began[index] = index if parent is None else began.get(parent, index)

    reading = Reading()
    went_wrong: set[int] = set()
    for index, turn in enumerate(turns):
        if turn.derailed and (above := ancestors(tree, index, HORIZON)):
            went_wrong.update(above)
            reading.derailed += 1
            if warnings := [began[each] for each in above if each in began]:
                reading.foreseen += 1
                if reading.lead is None:
                    reading.first_warning_id = turns[warnings[-1]].pk
                    reading.lead = tree.depths[index] - tree.depths[warnings[-1]]

    # A reply that is still unscored says nothing yet about the forecast.
    judged = {tree.parents[index] for index, turn in enumerate(turns) if index in calm or turn.derailed}
    warned, unwarned = began.keys() & judged, (calm.keys() - began.keys()) & judged
    reading.warned, reading.warned_derailed = len(warned), len(warned & went_wrong)
    reading.unwarned, reading.unwarned_derailed = len(unwarned), len(unwarned & went_wrong)

    answered = set(tree.parents)
    if open_ends := [index for index in began if index not in answered and turns[index].recent]:
        tip = max(open_ends, key=calm.__getitem__)
        branch = [*reversed(ancestors(tree, tip, CURVE_LENGTH - 1)), tip]
        reading.risk = calm[tip]
        reading.curve = [round(risk, 4) for index in branch if (risk := turns[index].risk) is not None]
        reading.turned_by_id = turns[began[tip]].pk
    return reading


def ancestors(tree: Tree, index: int, most: int) -> list[int]:
    """Nearest first."""
    found: list[int] = []
    while len(found) < most and (parent := tree.parents[index]) is not None:
        found.append(index := parent)
    return found
