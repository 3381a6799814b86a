"""Learning an adapter from one community's labels. The shipped model stays frozen beneath it."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from ml.adapter import Adapter
from ml.collaboration.drail import SUMMARY_WIDTH, VARIABLES
from ml.conversation import Thread
from ml.network import COMMENT_FEATURES
from ml.outputs import JUDGED
from ml.scorer import OpenImage, Scorer
from ml.staging import Known
from ml.training.cues import CUE_FIRMNESS, presence, telling_cues
from ml.training.lessons import Lessons, join_lessons, lessons_of
from ml.training.loop import known_loss, minimise

Progress = Callable[[float, float | None], None]

THREADS_AT_ONCE = 25
READING_SHARE = 0.85  # of the progress bar
ROUNDS, ROUND_STEPS = 15, 6
# How many labels' worth of evidence it takes to move away from the shipped model.
FIRMNESS, CONSTANT_FIRMNESS = 0.5, 4.0
# Where a question has no answer, the shipped model's own counts for this much of a label.
ANCHOR_WEIGHT = 0.02


class Regression:
    """Logistic, on top of the shipped logits. It stays zero for a question nobody answered."""

    def __init__(self, lessons: Lessons) -> None:
        features, self.shipped, targets, cues = lessons
        answered = ~targets.isnan()
        self.labels, self.width = int(answered.sum()), features.shape[1]
        self.wanted = targets.where(answered, self.shipped.sigmoid())
        self.trust = torch.where(answered, 1.0, ANCHOR_WEIGHT) * answered.any(0)
        # Answers that are all alike, as corrections often are, cannot show what a rule hangs on.
        # They move only the comments that resemble them.
        contrasted = (targets == 1).any(0) & (targets == 0).any(0)
        self.cues, chosen = telling_cues(cues, self.shipped, self.wanted, self.trust * contrasted)
        # Centred, or the features would move every score at once without the constant's firmness.
        self.centres = features.mean(0).nan_to_num()[:, None] * contrasted
        self.inputs = torch.cat([features, presence(self.cues, cues).to_dense().T], 1)
        # A row for each feature, then the constant, then each cue.
        self.weights = torch.zeros(self.inputs.shape[1], targets.shape[1], requires_grad=True)
        self.firmness = torch.full_like(self.weights, FIRMNESS)
        self.firmness[self.width :] = torch.where(chosen, CUE_FIRMNESS, CONSTANT_FIRMNESS)
        self.free = torch.ones_like(self.weights)
        self.free[self.width + 1 :] = chosen[1:]

    def offset(self) -> Tensor:
        return (self.centres * self.weights[: self.width]).sum(0)

    def loss(self) -> Tensor:
        logits = self.shipped + self.inputs @ (self.weights * self.free) - self.offset()
        misfit = known_loss(logits, self.wanted, self.trust) * len(logits)
        return misfit + (self.firmness * self.weights.square()).sum() / 2

    def linear(self) -> Tensor:
        weights = self.weights.detach()[: self.width + 1].clone()
        weights[-1] -= self.offset().detach()
        return weights

    def by_cue(self) -> dict[int, Tensor]:
        return dict(zip(self.cues[1:], self.weights.detach()[self.width + 1 :], strict=True))


def fit_adapter(
    comments: Sequence[Lessons], threads: Sequence[Lessons], version: str, base: str, progress: Progress
) -> Adapter:
    of_comments = Regression(join_lessons(comments, COMMENT_FEATURES, len(JUDGED)))
    of_threads = Regression(join_lessons(threads, SUMMARY_WIDTH + len(VARIABLES), len(VARIABLES)))
    taught = [each for each in (of_comments, of_threads) if each.labels]
    labels = max(sum(each.labels for each in taught), 1)
    for done in range(ROUNDS + 1):
        for each in taught if done else []:
            minimise(each.loss, each.weights, steps=ROUND_STEPS)
        progress(
            READING_SHARE + (1 - READING_SHARE) * done / ROUNDS,
            sum(each.loss().item() for each in taught) / labels,
        )
    return Adapter(version, base, of_comments.linear(), of_threads.linear(), of_comments.by_cue())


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
