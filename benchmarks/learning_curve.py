"""A community's errors after so many labels, chosen by the labelling queue or at random.

python -m benchmarks.learning_curve POOL.jsonl HELD_OUT.jsonl

Both files are labelled threads that the shipped model did not train on. A community's rules relabel them.
An error is a comment that is queued though the rules allow it, or missed though they don't.
"""

import argparse
import random
import re
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from ml.adapter import Adapter
from ml.conversation import REASONS, Comment, CommentScores, Thread
from ml.scorer import Scorer
from ml.teaching import DOUBTFUL_PER_ROUND, POOL, RANDOM_PER_ROUND, most_instructive
from ml.text.prepared import prepare
from ml.training.adapt import Lessons, fit_adapter, lessons_of
from ml.training.corpus import read_threads

REPORTED = (0, 40, 100, 200, 400)
RUNS = 5
ROUND = DOUBTFUL_PER_ROUND + RANDOM_PER_ROUND
NOTICE = re.compile(
    r"\bbot\b|automatically|moderators|pingback|trackback|\[\.\.\.\]|been kicked", re.IGNORECASE
)


def allows_notices_and_new_topics(comment: Comment) -> dict[str, bool]:
    return {"new_topic": False} | ({"spam": False, "off_topic": False} if NOTICE.search(comment.text) else {})


def allows_chat_too(comment: Comment) -> dict[str, bool]:
    return allows_notices_and_new_topics(comment) | {"off_topic": False}


def forbids_links(comment: Comment) -> dict[str, bool]:
    return {"spam": True} if "http" in comment.text else {}


class Comments(NamedTuple):
    lessons: Lessons
    threads: list[str]

    def chances(self, adapter: Adapter | None) -> Tensor:
        shift = adapter.comment_shift(self.lessons.features) if adapter else 0
        return (self.lessons.logits + shift)[:, : len(REASONS)].sigmoid()


def read(scorer: Scorer, threads: list[Thread]) -> tuple[Comments, list[Comment]]:
    judged = [
        (thread.id, comment)
        for thread in threads
        for comment, words in zip(thread.comments, prepare(thread).words, strict=True)
        if words
    ]
    lessons, _ = lessons_of(scorer, threads, None, None)
    return Comments(lessons, [name for name, _ in judged]), [comment for _, comment in judged]


def under_rules(
    read: Comments, comments: list[Comment], rules: Callable[[Comment], dict[str, bool]]
) -> Comments:
    targets = read.lessons.targets.clone()
    for row, comment in enumerate(comments):
        for name, answer in rules(comment).items():
            targets[row, REASONS.index(name)] = answer
    return read._replace(lessons=read.lessons._replace(targets=targets))


def curve(
    pool: Comments, held_out: Comments, thresholds: dict[str, float], by_queue: bool, seed: int
) -> list[int]:
    rng, limits = random.Random(seed), torch.tensor([thresholds[name] for name in REASONS])
    unwanted = held_out.lessons.targets[:, : len(REASONS)].nansum(1) > 0
    labelled: list[int] = []
    adapter, errors = None, []
    for count in REPORTED:  # The community retrains at each reported count.
        chances = pool.chances(adapter)
        while len(labelled) < count:
            drawn = rng.sample(sorted(set(range(len(chances))) - set(labelled)), POOL)
            if by_queue:
                calm = [row for row in drawn if (chances[row] < limits).all()][:RANDOM_PER_ROUND]
                rest = [row for row in drawn if row not in calm]
                scores = [
                    CommentScores(id="", **dict(zip(REASONS, chances[row].tolist(), strict=True)))
                    for row in rest
                ]
                candidates = [(pool.threads[row], each) for row, each in zip(rest, scores, strict=True)]
                drawn = calm + [
                    rest[at] for at in most_instructive(candidates, thresholds, DOUBTFUL_PER_ROUND)
                ]
            labelled += drawn[:ROUND]
        if labelled:
            adapter = fit_adapter(
                [Lessons(*(part[labelled] for part in pool.lessons))], [], "", "", lambda *_: None
            )
        errors.append(int(((held_out.chances(adapter) >= limits).any(1) != unwanted).sum()))
    return errors


def report(
    pool: tuple[Comments, list[Comment]],
    held_out: tuple[Comments, list[Comment]],
    thresholds: dict[str, float],
) -> None:
    print(f"Errors in {len(held_out[1])} held-out comments after {REPORTED} labels, mean of {RUNS} runs")
    for rules in (allows_notices_and_new_topics, allows_chat_too, forbids_links):
        ruled = under_rules(*pool, rules), under_rules(*held_out, rules)
        for name, by_queue in (("labelling queue", True), ("at random", False)):
            runs = [curve(*ruled, thresholds, by_queue, seed) for seed in range(RUNS)]
            print(
                f"{rules.__name__}, {name}:",
                *(round(statistics.mean(each)) for each in zip(*runs, strict=True)),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path)
    parser.add_argument("held_out", type=Path)
    options, scorer = parser.parse_args(), Scorer()
    report(
        read(scorer, read_threads(options.pool)),
        read(scorer, read_threads(options.held_out)),
        scorer.manifest.thresholds,
    )


if __name__ == "__main__":
    main()
