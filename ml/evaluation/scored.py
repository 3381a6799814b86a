"""A corpus's sets with the scores that the product gives them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tqdm import tqdm

from ml.conversation import Comment, CommentLabels, CommentScores, Thread, ThreadScores
from ml.scorer import Scorer
from ml.training.corpus import Set


class Figure(NamedTuple):
    measure: str
    value: float
    cases: int


class Row(NamedTuple):
    thread: Thread
    comment: Comment
    labels: CommentLabels
    scores: CommentScores


@dataclass(frozen=True)
class Scored:
    threads: list[tuple[Thread, ThreadScores]]
    thresholds: dict[str, float]

    def rows(self) -> Iterator[Row]:
        """The labelled comments that could be judged."""
        for thread, result in self.threads:
            for comment, scores in zip(thread.comments, result.comments, strict=True):
                if comment.labels and scores.derailed is not None:
                    yield Row(thread, comment, comment.labels, scores)


def score_set(scorer: Scorer, source: Set) -> Scored:
    results = scorer.stream(source.threads, source.open_image)
    shown = tqdm(results, source.name, len(source.threads), leave=False, unit=" threads", disable=None)
    return Scored(list(shown), scorer.manifest.thresholds)
