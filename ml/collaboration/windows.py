"""The model learnt from ten comments at a time, so a longer thread is cut along its branches."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ml.text.prepared import Prepared

WINDOW_COMMENTS = 10
LEAST_COMMENTS = 2  # one comment is no conversation to judge


class Span(NamedTuple):
    thread: int
    comments: list[int]


def branch_order(parents: list[int | None]) -> list[int]:
    replies = defaultdict(list)
    for index in reversed(range(len(parents))):
        replies[parents[index]].append(index)
    order, waiting = [], replies[None]
    while waiting:
        order.append(index := waiting.pop())
        waiting += replies[index]
    return order


def comment_windows(prepared: Prepared) -> list[list[int]]:
    spoken = [index for index in branch_order(prepared.tree.parents) if prepared.words[index]]
    count = math.ceil(len(spoken) / WINDOW_COMMENTS)
    return [spoken[len(spoken) * part // count : len(spoken) * (part + 1) // count] for part in range(count)]


def spans_of(threads: Sequence[Prepared]) -> list[Span]:
    return [
        Span(at, window)
        for at, prepared in enumerate(threads)
        for window in comment_windows(prepared)
        if len(window) >= LEAST_COMMENTS
    ]
