"""DRaiL (Jain et al., 2020): a network for each latent behaviour, decided jointly with the thread's label."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ml.collaboration.excerpts import Excerpts
from ml.collaboration.features import FEATURES, FEATURES_OF, SHAPE_WIDTH
from ml.conversation import BEHAVIOURS
from ml.encoders import english
from ml.reading import STYLE_WIDTH

VARIABLES = ("collaborative", *BEHAVIOURS)
TEXT_WIDTH = 32
HIDDEN = 24
SUMMARY_WIDTH = len(VARIABLES) * HIDDEN


class Factors(NamedTuple):
    scores: Tensor  # [excerpts, VARIABLES]: each rule's score for its variable being true
    evidence: Tensor  # [excerpts, comments, VARIABLES]: what each comment adds to it
    summary: Tensor  # [excerpts, SUMMARY_WIDTH]


class Rule(nn.Module):
    def __init__(self, names: tuple[str, ...]) -> None:
        super().__init__()
        self.columns = [FEATURES.index(name) for name in names]
        self.comment = nn.Sequential(nn.Linear(len(names) + TEXT_WIDTH, HIDDEN), nn.GELU())
        self.evidence = nn.Linear(HIDDEN, 1)
        self.summary = nn.Sequential(nn.Dropout(0.1), nn.Linear(3 * HIDDEN + SHAPE_WIDTH, HIDDEN), nn.Tanh())
        self.score = nn.Linear(HIDDEN, 1)

    def forward(self, features: Tensor, text: Tensor, mask: Tensor, shape: Tensor) -> Factors:
        comments = self.comment(torch.cat([features[..., self.columns], text], -1)) * mask[..., None]
        count = mask.sum(1, keepdim=True)
        total = comments.sum(1)
        summary = self.summary(torch.cat([total / count, total / 8, comments.amax(1), shape], -1))
        evidence = self.evidence(comments) * (mask / count.sqrt())[..., None]
        return Factors(self.score(summary) + evidence.sum(1), evidence, summary)


class Drail(nn.Module):
    assignments: Tensor
    centre: Tensor
    spread: Tensor
    calibration: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.text = nn.Sequential(
            nn.Dropout(0.4), nn.Linear(english.WIDTH + STYLE_WIDTH, TEXT_WIDTH), nn.Dropout(0.1)
        )
        self.rules = nn.ModuleList([Rule(FEATURES), *(Rule(FEATURES_OF[name]) for name in BEHAVIOURS)])
        self.agreement = nn.Parameter(torch.zeros(len(BEHAVIOURS)))  # behaviour ⇒ collaborative
        every = torch.cartesian_prod(*[torch.tensor([0.0, 1.0])] * len(VARIABLES))
        self.register_buffer("assignments", every, persistent=False)
        self.register_buffer("centre", torch.zeros(len(FEATURES) + SHAPE_WIDTH))
        self.register_buffer("spread", torch.ones(len(FEATURES) + SHAPE_WIDTH))
        self.register_buffer("calibration", torch.tensor([[1.0], [0.0]]).repeat(1, len(VARIABLES)))

    def forward(self, excerpts: Excerpts) -> Factors:
        split = len(FEATURES)
        features = (excerpts.features - self.centre[:split]) / self.spread[:split]
        shape = (excerpts.shape - self.centre[split:]) / self.spread[split:]
        text = self.text(excerpts.text)
        parts = zip(*(rule(features, text, excerpts.mask, shape) for rule in self.rules), strict=True)
        return Factors(*(torch.cat(part, -1) for part in parts))

    def joint(self, scores: Tensor) -> Tensor:
        """[excerpts, 1024]: the score of every assignment, so inference is exact without a solver."""
        signs = self.assignments * 2 - 1
        return scores @ self.assignments.T + signs[:, 0] * (signs[:, 1:] @ self.agreement)

    def marginal_logits(self, scores: Tensor) -> Tensor:
        logits = torch.logit(self.joint(scores).softmax(-1) @ self.assignments, 1e-6)
        return logits * self.calibration[0] + self.calibration[1]
