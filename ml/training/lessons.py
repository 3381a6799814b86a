"""A community's labelled comments and threads, as the shipped model sees them."""

from collections.abc import Collection, Sequence
from itertools import compress
from typing import NamedTuple

import torch
from torch import Tensor

from ml.conversation import CommentLabels, Thread
from ml.derailment.scene import join_scenes
from ml.outputs import JUDGED
from ml.scorer import OpenImage, Scorer
from ml.staging import Known
from ml.text.cues import cues_in
from ml.text.prepared import prepare
from ml.training.collaboration import labelled_excerpts
from ml.training.targets import answers, as_row, possible_levels


class Lessons(NamedTuple):
    features: Tensor
    logits: Tensor  # the shipped model's
    targets: Tensor
    cues: Sequence[Collection[int]]


def join_lessons(parts: Sequence[Lessons], features: int, outputs: int) -> Lessons:
    return Lessons(
        torch.cat([torch.zeros(0, features), *(part.features.cpu() for part in parts)]),
        torch.cat([torch.zeros(0, outputs), *(part.logits.cpu() for part in parts)]),
        torch.cat([torch.zeros(0, outputs), *(part.targets.cpu() for part in parts)]),
        [own for part in parts for own in part.cues],
    )


def comment_row(labels: CommentLabels | None) -> list[float]:
    """Only what was said, and what follows from it about the other levels."""
    labels = labels or CommentLabels()
    return as_row(answers(labels, possible_levels(CommentLabels(harm=labels.harm))))


@torch.no_grad()
def lessons_of(
    scorer: Scorer, threads: Sequence[Thread], open_image: OpenImage | None, known: Sequence[Known] | None
) -> tuple[Lessons, Lessons | None]:
    """Those of the comments, and those of the threads that have labels."""
    prepared = [prepare(thread) for thread in threads]
    whole = join_scenes(scorer.scenes(prepared, open_image, known))
    judgement = scorer.network.judge(whole)
    rows = [comment_row(comment.labels) for thread in threads for comment in thread.comments]
    usable = ~whole.known & whole.says_something
    texts = compress((words for each in prepared for words in each.words), usable.tolist())
    comments = Lessons(
        judgement.features[usable],
        judgement.logits[usable, : len(JUDGED)],
        judgement.logits.new_tensor(rows)[usable],
        [set(cues_in(words)) for words in texts],
    )

    if not (labelled := labelled_excerpts(prepared, whole)):
        return comments, None
    logits, _, features = scorer.network.weigh(labelled[0])
    return comments, Lessons(features, logits, labelled[1], [()] * len(logits))
