"""A community's errors after so many labels, chosen by the labelling queue or at random.

python -m benchmarks.learning_curve POOL.jsonl HELD_OUT.jsonl

Both files are labelled threads that the shipped model did not train on. A community's rules relabel them.
An error is a comment that is queued though the rules allow it, or missed though they don't.
In brackets are the errors among the comments that the community's rules judge differently.
"""

import argparse
import random
import re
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
from ml.text.words import Word
from ml.training.adapt import fit_adapter
from ml.training.corpus import read_threads
from ml.training.lessons import Lessons, lessons_of

REPORTED = (0, 40, 100, 200, 400)
RUNS = 5
ROUND = DOUBTFUL_PER_ROUND + RANDOM_PER_ROUND
NOTICE = re.compile(
    r"\bbot\b|automatically|moderators|pingback|trackback|\[\.\.\.\]|been kicked", re.IGNORECASE
)
SWEARING = re.compile(r"fuck|shit|damn|crap|\bhell\b|\bass\b", re.IGNORECASE)


Rules = Callable[[Comment], dict[str, bool]]


def allows_notices_and_new_topics(comment: Comment) -> dict[str, bool]:
    return {"new_topic": False} | ({"spam": False, "off_topic": False} if NOTICE.search(comment.text) else {})


def allows_chat_too(comment: Comment) -> dict[str, bool]:
    return allows_notices_and_new_topics(comment) | {"off_topic": False}


def forbids_links(comment: Comment) -> dict[str, bool]:
    return {"spam": True} if "http" in comment.text else {}


def forbids_one_liners(comment: Comment) -> dict[str, bool]:
    return {"spam": True} if len(comment.text.split()) < 4 else {}


def forbids_swearing(comment: Comment) -> dict[str, bool]:
    return {"toxic": True} if SWEARING.search(comment.text) else {}


COMMUNITIES = (
    allows_chat_too,
    forbids_one_liners,
    forbids_links,
    forbids_swearing,
    allows_notices_and_new_topics,
)


class Comments(NamedTuple):
    lessons: Lessons
    threads: tuple[str, ...]
    comments: tuple[Comment, ...]
    words: tuple[list[Word], ...]

    def chances(self, adapter: Adapter | None) -> Tensor:
        shift = adapter.shift_of(self.words)(self.lessons.features) if adapter else 0
        return (self.lessons.logits + shift)[:, : len(REASONS)].sigmoid()

    def unwanted(self) -> Tensor:
        return self.lessons.targets[:, : len(REASONS)].nansum(1) > 0

    def under(self, rules: Rules) -> Comments:
        targets = self.lessons.targets.clone()
        for row, comment in enumerate(self.comments):
            for name, answer in rules(comment).items():
                targets[row, REASONS.index(name)] = answer
        return self._replace(lessons=self.lessons._replace(targets=targets))

    def taught(self, rows: list[int]) -> Adapter:
        *tensors, cues = self.lessons
        chosen = Lessons(*(part[rows] for part in tensors), [cues[row] for row in rows])
        return fit_adapter([chosen], [], "", "", lambda *_: None)


def read(scorer: Scorer, threads: list[Thread]) -> Comments:
    judged = [
        (thread.id, comment, words)
        for thread in threads
        for comment, words in zip(thread.comments, prepare(thread).words, strict=True)
        if words
    ]
    return Comments(lessons_of(scorer, threads, None, None)[0], *zip(*judged, strict=True))


def offered(pool: Comments, drawn: list[int], chances: Tensor, thresholds: dict[str, float]) -> list[int]:
    """A round of the labelling queue."""
    limits = torch.tensor([thresholds[name] for name in REASONS])
    calm = [row for row in drawn if (chances[row] < limits).all()][:RANDOM_PER_ROUND]
    rest = [row for row in drawn if row not in calm]
    candidates = [
        (pool.threads[row], CommentScores(id="", **dict(zip(REASONS, chances[row].tolist(), strict=True))))
        for row in rest
    ]
    return calm + [rest[at] for at in most_instructive(candidates, thresholds, DOUBTFUL_PER_ROUND)]


def mistakes(
    pool: Comments, held_out: Comments, thresholds: dict[str, float], by_queue: bool, seed: int
) -> Tensor:
    """[REPORTED, held-out comments]. The community retrains at each reported count."""
    rng, limits = random.Random(seed), torch.tensor([thresholds[name] for name in REASONS])
    labelled: list[int] = []
    adapter, wrong = None, []
    for count in REPORTED:
        chances = pool.chances(adapter)
        while len(labelled) < count:
            drawn = rng.sample(sorted(set(range(len(chances))) - set(labelled)), POOL)
            labelled += offered(pool, drawn, chances, thresholds) if by_queue else drawn[:ROUND]
        adapter = pool.taught(labelled) if labelled else None
        wrong.append((held_out.chances(adapter) >= limits).any(1) != held_out.unwanted())
    return torch.stack(wrong)


def report(pool: Comments, held_out: Comments, thresholds: dict[str, float]) -> None:
    print(
        f"Errors in {len(held_out.comments)} held-out comments after {REPORTED} labels, mean of {RUNS} runs"
    )
    for rules in COMMUNITIES:
        ruled = pool.under(rules), held_out.under(rules)
        differs = ruled[1].unwanted() != held_out.unwanted()
        for name, by_queue in (("by the queue", True), ("at random", False)):
            runs = torch.stack([mistakes(*ruled, thresholds, by_queue, seed) for seed in range(RUNS)])
            cells = (f"{wrong.sum():.0f} ({wrong[differs].sum():.0f})" for wrong in runs.float().mean(0))
            print(f"| {rules.__name__} | {name} | {' | '.join(cells)} |", flush=True)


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
