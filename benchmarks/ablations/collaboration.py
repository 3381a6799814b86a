"""DRaiL beside one network that knows no behaviours, and without each behaviour in turn."""

from collections.abc import Collection, Sequence
from pathlib import Path

import torch
from sklearn.metrics import f1_score, roc_auc_score
from torch import Tensor

from ml.collaboration.drail import VARIABLES, Drail
from ml.conversation import BEHAVIOURS
from ml.training.collaboration import labelled_excerpts, train_drail
from ml.training.staged import Staged, as_one


class Without(Drail):
    """A behaviour that is left out is always false, so it says nothing about the thread."""

    def __init__(self, behaviours: Collection[str]) -> None:
        super().__init__()
        self.left_out = [VARIABLES.index(name) for name in behaviours]
        self.assignments = self.assignments[~self.assignments[:, self.left_out].any(1)]

    def hide(self, targets: Tensor) -> Tensor:
        hidden = targets.clone()
        hidden[:, self.left_out] = torch.nan
        return hidden


def report(train: Sequence[Staged], dev: Sequence[Staged], scratch: Path) -> None:
    (excerpts, targets), (checked, truth) = (labelled_excerpts(*as_one(part)) for part in (train, dev))
    known = ~truth[:, 0].isnan()
    variants = {"DRaiL": (), "a single network": BEHAVIOURS} | {
        f"without {name}": [name] for name in BEHAVIOURS
    }
    print("\n| collaborative | macro-F1 | AUC |\n|---|--:|--:|")
    for name, left_out in variants.items():
        torch.manual_seed(0)
        model = Without(left_out).to(targets.device)
        train_drail(model, excerpts, model.hide(targets), scratch / f"{name}.pt", 0)
        logits, labels = (
            model.marginal_logits(model(checked).scores)[known, 0].detach().cpu(),
            truth[known, 0].cpu(),
        )
        f1, area = f1_score(labels, logits > 0, average="macro"), roc_auc_score(labels, logits)
        print(f"| {name} | {f1:.3f} | {area:.3f} |", flush=True)
