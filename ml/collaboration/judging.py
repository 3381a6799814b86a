"""A thread's collaboration and behaviours: the mean over its windows, so that size alone decides nothing."""

from collections.abc import Sequence
from itertools import groupby

from ml.adapter import Adapter
from ml.collaboration.excerpts import excerpts_of
from ml.collaboration.windows import spans_of
from ml.conversation import BEHAVIOURS, ThreadScores
from ml.derailment.scene import Scene
from ml.network import Network
from ml.text.prepared import Prepared

EVIDENCE_COMMENTS = 3


def add_collaboration(
    results: Sequence[ThreadScores],
    threads: Sequence[Prepared],
    scene: Scene,
    network: Network,
    adapter: Adapter | None,
) -> None:
    if not (spans := spans_of(threads)):
        return
    excerpts = excerpts_of(threads, scene, spans)
    logits, evidence, _ = network.weigh(excerpts, adapter)
    chances, evidence, spoken = logits.sigmoid().cpu(), evidence.cpu(), excerpts.mask.cpu()
    for thread, group in groupby(range(len(spans)), lambda row: spans[row].thread):
        rows, result, comments = list(group), results[thread], threads[thread].thread.comments
        result.collaborative, *behaviours = chances[rows].mean(0).tolist()
        result.behaviours = dict(zip(BEHAVIOURS, behaviours, strict=True))
        ids = [comments[index].id for row in rows for index in spans[row].comments]
        strongest = evidence[rows][spoken[rows]][:, 1:].topk(min(EVIDENCE_COMMENTS, len(ids)), 0).indices
        for name, places in zip(BEHAVIOURS, strongest.T.tolist(), strict=True):
            result.evidence[name] = [ids[place] for place in places]
