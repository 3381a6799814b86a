"""A thread's collaboration and behaviours: the mean over its windows, so that size alone decides nothing."""

from collections.abc import Sequence

import torch

from ml.adapter import Adapter
from ml.collaboration.excerpts import Excerpt, excerpt, stack_excerpts
from ml.collaboration.windows import WINDOW_COMMENTS, comment_windows
from ml.conversation import BEHAVIOURS, ThreadScores
from ml.derailment.scene import Scene
from ml.network import Network
from ml.text.prepared import Prepared

EVIDENCE_COMMENTS = 3
LEAST_COMMENTS = 2  # one comment is no conversation to judge


def excerpts_of(prepared: Prepared, scene: Scene) -> list[tuple[list[int], Excerpt]]:
    windows = [window for window in comment_windows(prepared) if len(window) >= LEAST_COMMENTS]
    return [(window, excerpt(prepared, window, scene.reading, scene.posts[0])) for window in windows]


def add_collaboration(
    results: Sequence[ThreadScores],
    threads: Sequence[Prepared],
    scenes: Sequence[Scene],
    network: Network,
    adapter: Adapter | None,
) -> None:
    excerpts = list(map(excerpts_of, threads, scenes, strict=False))
    if not any(excerpts):
        return
    logits, evidence, _ = network.weigh(
        stack_excerpts([each for own in excerpts for _, each in own]), adapter
    )
    counts = [len(own) for own in excerpts]
    parts = zip(logits.sigmoid().cpu().split(counts), evidence.cpu().split(counts), strict=True)
    for result, prepared, own, (chances, shares) in zip(results, threads, excerpts, parts, strict=True):
        if not own:
            continue
        result.collaborative, *behaviours = chances.mean(0).tolist()
        result.behaviours = dict(zip(BEHAVIOURS, behaviours, strict=True))
        indices = [index for window, _ in own for index in window]
        spoken = torch.arange(WINDOW_COMMENTS) < torch.tensor([[len(window)] for window, _ in own])
        strongest = shares[spoken][:, 1:].topk(min(EVIDENCE_COMMENTS, len(indices)), 0).indices
        for name, rows in zip(BEHAVIOURS, strongest.T.tolist(), strict=True):
            result.evidence[name] = [prepared.thread.comments[indices[row]].id for row in rows]
