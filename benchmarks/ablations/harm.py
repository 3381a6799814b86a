"""Ways to join the members, and the contrastive term, on the comments that have one harm level."""

from collections.abc import Sequence
from pathlib import Path

import torch
from sklearn.metrics import f1_score
from torch import Tensor

from ml.derailment.scene import join_scenes
from ml.harm.members import MultilingualMember
from ml.network import Network
from ml.outputs import LEVELS, columns
from ml.training.cache import CachedReader
from ml.training.examples import Example
from ml.training.members import CONTRASTIVE_WEIGHT, train_multilingual
from ml.training.staged import Staged

MEMBERS = ("frozen English encoder", "convolution", "n-grams", "fine-tuned encoder")


def scores(staged: Sequence[Staged], passed: Tensor) -> str:
    """`passed` says for each comment which of the three questions it passes."""
    truth = torch.cat([each.targets for each in staged])[:, columns(*LEVELS)].sum(1).cpu()
    given, known = (passed.cpu() * torch.arange(1, 4)).amax(1), ~truth.isnan()
    return " | ".join(
        f"{f1_score(truth[known], given[known], average=kind):.3f}" for kind in ("micro", "macro")
    )


@torch.no_grad()
def report_ensembles(network: Network, staged: Sequence[Staged], thresholds: dict[str, float]) -> None:
    scene = join_scenes([each.scene for each in staged])
    members = scene.reading.logits[..., columns(*LEVELS)].sigmoid()
    weighted = network.judge(scene).chances[:, columns(*LEVELS)]
    ways = {f"{name} alone": members[:, at] > 0.5 for at, name in enumerate(MEMBERS)} | {
        "voting, with a tie as yes": (members > 0.5).float().mean(1) >= 0.5,
        "averaging": members.mean(1) > 0.5,
        "weighting, as shipped": weighted >= weighted.new_tensor([thresholds[name] for name in LEVELS]),
    }
    print("\n| harm level | micro-F1 | macro-F1 |\n|---|--:|--:|")
    for name, passed in ways.items():
        print(f"| {name} | {scores(staged, passed)} |", flush=True)


def report_contrastive(
    reader: CachedReader, examples: Sequence[Example], staged: Sequence[Staged], scratch: Path
) -> None:
    """Equally short runs of the convolution, which shares the fine-tuned encoders' loss."""
    shipped = reader.members.multilingual
    texts = [each.item.prepared.windows[0] for each in staged]
    counts = torch.tensor([len(text) for text in texts], device=reader.device)
    for name, weight in (("with", CONTRASTIVE_WEIGHT), ("without", 0)):
        torch.manual_seed(0)
        reader.members.multilingual = MultilingualMember().to(reader.device)
        (work := scratch / name).mkdir()
        train_multilingual(reader, examples, work, 0, epochs=2, contrastive_weight=weight)
        with torch.no_grad():
            logits = reader.convolve([window for text in texts for window in text])[0][:, columns(*LEVELS)]
        passed = torch.segment_reduce(logits, "max", lengths=counts) > 0
        print(f"| a short run {name} the contrastive term | {scores(staged, passed)} |", flush=True)
    reader.members.multilingual = shipped
