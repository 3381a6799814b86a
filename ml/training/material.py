"""The corpus made ready to train on: which threads get noise, and which the English encoder reads."""

import random
from dataclasses import dataclass

from ml.conversation import CommentLabels, Thread
from ml.text.prepared import Prepared, prepare
from ml.text.words import Window
from ml.training.corpus import Set
from ml.training.noise import noisy_thread
from ml.training.targets import possible_levels

NOISY_SHARE = 0.08
# Encoding is most of the cost of training, so the English member sees only so many lone comments of each
# kind from one set, and every threat. The other members see everything.
MOST_ENCODED = {"train": {"hostile": 6000, "calm": 4000}, "dev": {"hostile": 3000, "calm": 3000}}


@dataclass(frozen=True)
class Item:
    source: Set
    prepared: Prepared
    encoded: bool
    synthetic: bool = False

    @property
    def thread(self) -> Thread:
        return self.prepared.thread

    @property
    def all_windows(self) -> list[Window]:
        return self.prepared.post + [window for windows in self.prepared.windows for window in windows]


def is_lone_comment(thread: Thread) -> bool:
    return len(thread.comments) == 1 and not (thread.title or thread.text or thread.images)


def kind(labels: CommentLabels) -> str:
    levels = possible_levels(labels)
    if levels == [3]:
        return "threat"
    return "hostile" if 0 not in levels or labels.spam or any(labels.targets.values()) else "calm"


def is_labelled(thread: Thread) -> bool:
    return bool(thread.labels or any(comment.labels for comment in thread.comments))


def material(sets: list[Set], split: str, seed: int) -> list[Item]:
    items = []
    for source in sets:
        rng = random.Random(f"{seed} {source.name}")
        room = dict(MOST_ENCODED[split], threat=len(source.threads))
        for thread in filter(is_labelled, rng.sample(source.threads, len(source.threads))):
            encoded = True
            if is_lone_comment(thread) and (labels := thread.comments[0].labels):
                room[kind(labels)] -= 1
                encoded = room[kind(labels)] >= 0
            noisy = split == "train" and rng.random() < NOISY_SHARE
            items.append(Item(source, prepare(noisy_thread(thread, rng) if noisy else thread), encoded))
    return items
