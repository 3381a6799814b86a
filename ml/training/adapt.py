"""Learning an adapter from one community's labels. The shipped model stays frozen beneath it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ml.adapter import Adapter, affine
from ml.collaboration.drail import SUMMARY_WIDTH, VARIABLES
from ml.conversation import CommentLabels, Thread
from ml.derailment.scene import join_scenes
from ml.network import COMMENT_FEATURES
from ml.outputs import JUDGED
from ml.scorer import OpenImage, Scorer
from ml.staging import Known
from ml.text.prepared import prepare
from ml.training.collaboration import labelled_excerpts
from ml.training.loop import known_loss, minimise
from ml.training.targets import answers, as_row, possible_levels

Progress = Callable[[float, float | None], None]

THREADS_AT_ONCE = 25
READING_SHARE = 0.85  # of the progress bar
ROUNDS, ROUND_STEPS = 15, 6
# How many labels' worth of evidence it takes to move away from the shipped model.
FIRMNESS, CONSTANT_FIRMNESS = 0.5, 0.5
# Where a question has no answer, the shipped model's own counts for this much of a label.
ANCHOR_WEIGHT = 0.02


class Lessons(NamedTuple):
    features: Tensor
    logits: Tensor  # the shipped model's
    targets: Tensor


def comment_row(labels: CommentLabels | None) -> list[float]:
    """Only what was said, and what follows from it about the other levels."""
    labels = labels or CommentLabels()
    return as_row(answers(labels, possible_levels(CommentLabels(harm=labels.harm))))


@torch.no_grad()
def lessons_of(
    scorer: Scorer, threads: Sequence[Thread], open_image: OpenImage | None, known: Sequence[Known] | None
) -> tuple[Lessons, Lessons | None]:
    prepared = [prepare(thread) for thread in threads]
    scenes = scorer.scenes(prepared, open_image, known)
    whole = join_scenes(scenes)
    judgement = scorer.network.judge(whole)
    rows = [comment_row(comment.labels) for thread in threads for comment in thread.comments]
    usable = ~whole.known & ((whole.reading.words > 0) | whole.pictures.any(1))
    parts = (judgement.features, judgement.logits[:, : len(JUDGED)], judgement.logits.new_tensor(rows))
    comments = Lessons(*(part[usable] for part in parts))

    if not (labelled := labelled_excerpts(zip(prepared, scenes, strict=True))):
        return comments, None
    logits, _, features = scorer.network.weigh(labelled[0])
    return comments, Lessons(features, logits, labelled[1])


class Shift:
    """Logistic regression on top of the shipped logits. It stays zero for a question nobody answered."""

    def __init__(self, parts: Sequence[Lessons], features: int, outputs: int) -> None:
        nothing = Lessons(torch.zeros(0, features), torch.zeros(0, outputs), torch.zeros(0, outputs))
        self.lessons = Lessons(
            *(torch.cat([each.cpu() for each in part]) for part in zip(nothing, *parts, strict=True))
        )
        self.weights = torch.zeros(features + 1, outputs, requires_grad=True)
        self.firmness = torch.tensor([[FIRMNESS]] * features + [[CONSTANT_FIRMNESS]])
        targets = self.lessons.targets
        self.labels = int((~targets.isnan()).sum())
        self.answered = (~targets.isnan()).any(0)

    def loss(self) -> Tensor:
        features, shipped, targets = self.lessons
        unanswered = targets.isnan()
        wanted = shipped.sigmoid().where(unanswered, targets)
        weights = torch.where(unanswered, ANCHOR_WEIGHT, 1.0) * self.answered
        misfit = known_loss(shipped + affine(features, self.weights), wanted, weights) * len(targets)
        return misfit + (self.firmness * self.weights.square()).sum() / 2


def fit_adapter(
    comments: Sequence[Lessons], threads: Sequence[Lessons], version: str, base: str, progress: Progress
) -> Adapter:
    shifts = (
        Shift(comments, COMMENT_FEATURES, len(JUDGED)),
        Shift(threads, SUMMARY_WIDTH + len(VARIABLES), len(VARIABLES)),
    )
    taught = [shift for shift in shifts if shift.labels]
    labels = max(sum(shift.labels for shift in taught), 1)
    for done in range(ROUNDS + 1):
        for shift in taught if done else []:
            minimise(shift.loss, shift.weights, steps=ROUND_STEPS)
        progress(
            READING_SHARE + (1 - READING_SHARE) * done / ROUNDS,
            sum(shift.loss().item() for shift in taught) / labels,
        )
    return Adapter(version, base, *(shift.weights.detach() for shift in shifts))


def adapt(
    scorer: Scorer,
    threads: Sequence[Thread],
    version: str,
    open_image: OpenImage | None = None,
    progress: Progress | None = None,
    known: Sequence[Known] | None = None,
) -> Adapter:
    """`progress` takes the share done and the loss, and may raise to cancel."""
    progress = progress or (lambda done, loss: None)
    comments, whole_threads = [], []
    for start in range(0, len(threads), THREADS_AT_ONCE):
        progress(READING_SHARE * start / len(threads), None)
        part = slice(start, start + THREADS_AT_ONCE)
        if any(thread.comments for thread in threads[part]):
            of_comments, of_threads = lessons_of(
                scorer, threads[part], open_image, known[part] if known else None
            )
            comments.append(of_comments)
            whole_threads += [of_threads] if of_threads else []
    return fit_adapter(comments, whole_threads, version, scorer.version, progress)
