"""MMConvs from several seeds, and a linear model. They cost little beside the encoder."""

import torch
from torch import nn

from ml.conversation import REASONS
from ml.derailment.drift import Drift, inputs_of
from ml.derailment.facts import Described, under_text_alone
from ml.derailment.mmconv import Context, MMConv
from ml.derailment.scene import COMMITTEE, Scene

OFF_TOPIC = REASONS.index("off_topic")
OFF_TOPIC_SHARE, HAZARD_SHARE = 0.45, 0.6  # the linear model's


class Committee(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.seats = nn.ModuleList(MMConv() for _ in range(COMMITTEE))
        self.drift = Drift()

    def forward(self, scene: Scene, described: Described) -> Context:
        *logits, chains, fused = zip(
            *(model(scene, described, seat) for seat, model in enumerate(self.seats)), strict=True
        )
        reasons, hazards, attack = (torch.stack(part).mean(0) for part in logits)
        linear = self.drift(scene, inputs_of(scene, described) - self.drift.centre)
        applies = under_text_alone(scene)
        off_topic = reasons[:, OFF_TOPIC].lerp(linear.off_topic, OFF_TOPIC_SHARE * applies)
        return Context(
            reasons.select_scatter(off_topic, 1, OFF_TOPIC),
            hazards.lerp(linear.hazards, HAZARD_SHARE * applies[:, None]),
            # It learnt where half of all threads end in an attack, so it only adds to MMConv's odds.
            attack + linear.attack * scene.reading.sentence.any(1),
            torch.cat([*chains, linear.chain], 1),
            torch.cat(fused, 1),
        )
