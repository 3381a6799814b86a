"""Why a comment was flagged: its words by integrated gradients, its context by ablation."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

import torch
from captum.attr import FeatureAblation
from torch import Tensor

from ml.adapter import Adapter
from ml.conversation import Thread, ThreadScores, WordWeight
from ml.gating import GatedComment, siblings
from ml.integration import integrate
from ml.outputs import COLUMN, TOPIC_REASONS
from ml.scorer import OpenImage, Scorer
from ml.staging import POST, Known
from ml.text.prepared import prepare
from ml.text.words import Word

CONTEXT_PARTS = ("post", "image", "chain")


@dataclass
class Explanation:
    words: dict[str, list[WordWeight]] = field(default_factory=dict)
    context: dict[str, dict[str, float]] = field(default_factory=dict)
    errors: dict[str, float] = field(default_factory=dict)  # of completeness


def span(text: str, word: Word) -> tuple[int, int]:
    """Without the punctuation and emoji at its ends, unless that is all it is."""
    letters = [at for at in range(word.start, word.end) if unicodedata.category(text[at])[0] in "LNM"]
    has_base = any(text[at].isalnum() for at in letters)
    return (letters[0], letters[-1] + 1) if has_base else (word.start, word.end)


class Explainer:
    """Reads a thread once, to explain any of its comments that are not among the known."""

    def __init__(
        self,
        scorer: Scorer,
        thread: Thread,
        open_image: OpenImage | None = None,
        known: Known | None = None,
        adapter: Adapter | None = None,
    ) -> None:
        self.scorer, self.adapter = scorer, adapter
        self.prepared = prepare(thread)
        scene = scorer.scenes([self.prepared], open_image, [known or {}])[0]
        self.scene = scene._replace(chain=scorer.network.judge(scene).chain)

    def explain(self, index: int, flags: Iterable[str]) -> Explanation:
        found = Explanation()
        text, words = self.prepared.thread.comments[index].text, self.prepared.words[index]
        gated = GatedComment(
            self.scorer.network, self.scorer.reader, self.prepared, self.scene, index, self.adapter
        )
        for flag in flags:
            found.words[flag] = []
            if flag in TOPIC_REASONS:
                found.context[flag] = self.context_shares(index, flag)
            if words and flag in COLUMN:
                opened = gated.open_windows(flag)
                weights, found.errors[flag] = self.word_weights(gated, opened, flag)
                found.words[flag] = [(*span(text, words[at]), weight) for at, weight in weights.items()]
        return found

    def word_weights(
        self, gated: GatedComment, opened: list[int], flag: str
    ) -> tuple[dict[int, float], float]:
        def score(gates: Tensor) -> Tensor:
            return gated.chances(gates, opened)[:, COLUMN[flag]]

        positions = [at for window in opened for at in range(gated.starts[window], gated.starts[window + 1])]
        written = torch.ones(1, gated.starts[-1], device=self.scorer.device)
        blank = written.clone()
        blank[0, positions] = 0
        weights, error = integrate(score, blank, written)
        return dict(zip(positions, weights[positions].tolist(), strict=True)), error

    @torch.no_grad()
    def context_shares(self, index: int, flag: str) -> dict[str, float]:
        shift = self.adapter.shift_of([self.prepared.words[index]]) if self.adapter else None

        def score(kept: Tensor) -> Tensor:
            scene = siblings(self.scene, index, len(kept)).keeping(
                *torch.cat([torch.ones_like(kept[:1]), kept]).T
            )
            return self.scorer.network.judge(scene, shift).chances[1:, COLUMN[flag]]

        everything = torch.ones(1, len(CONTEXT_PARTS), device=self.scorer.device)
        changes = FeatureAblation(score).attribute(everything)[0].abs()
        return dict(zip(CONTEXT_PARTS, (changes / changes.sum().clamp(min=1e-4)).tolist(), strict=True))


def explain(
    scorer: Scorer,
    thread: Thread,
    comment_id: str,
    flags: Iterable[str],
    open_image: OpenImage | None = None,
    known: Known | None = None,
    adapter: Adapter | None = None,
) -> Explanation:
    others = {name: state for name, state in (known or {}).items() if name != comment_id}
    index = [comment.id for comment in thread.comments].index(comment_id)
    return Explainer(scorer, thread, open_image, others, adapter).explain(index, flags)


def add_explanations(
    scorer: Scorer, thread: Thread, scores: ThreadScores, open_image: OpenImage | None
) -> None:
    known = {POST: scores.state} | {each.id: each.state for each in scores.comments if not each.flags}
    explainer = None
    for index, comment in enumerate(scores.comments):
        comment.explanation = {}
        if comment.flags:
            explainer = explainer or Explainer(scorer, thread, open_image, known)
            found = explainer.explain(index, comment.flags)
            comment.explanation, comment.context = found.words, found.context or None
