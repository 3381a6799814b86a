"""Everything that is trained, as one module."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from ml.adapter import Adapter, Shift
from ml.collaboration.drail import Drail
from ml.collaboration.excerpts import Excerpts
from ml.conversation import HORIZONS
from ml.derailment.bridge import Bridge
from ml.derailment.committee import Committee
from ml.derailment.facts import described
from ml.derailment.photos import PhotoCheck
from ml.derailment.scene import FUSED_WIDTH, Scene
from ml.derailment.strays import StrayDetector, with_strays
from ml.encoders import english
from ml.harm.ensemble import Ensemble, foreignness, terms
from ml.outputs import COLUMN, JUDGED, OUTPUTS
from ml.reader import Members
from ml.reading import STYLE_WIDTH

# A threat is also harm, harm is also hostile: (the wider question, the narrower one).
IMPLIED = [("harm", "threat"), ("hostile", "harm")]
OFF_TOPIC = COLUMN["off_topic"]
COMMENT_FEATURES = english.WIDTH + STYLE_WIDTH + FUSED_WIDTH + len(JUDGED)


class Judgement(NamedTuple):
    logits: Tensor  # [comments, outputs], before any question implies another
    forecast: Tensor  # [comments, HORIZONS] probabilities
    chain: Tensor  # [comments, CHAIN_WIDTH]
    features: Tensor  # [comments, ...]: what an adapter sees

    @property
    def chances(self) -> Tensor:
        logits = list(self.logits.unbind(1))
        for wider, narrower in IMPLIED:
            logits[COLUMN[wider]] = logits[COLUMN[wider]].maximum(logits[COLUMN[narrower]])
        return torch.stack(logits, 1).sigmoid()


class Network(nn.Module):
    hazard_calibration: Tensor

    def __init__(self, concepts: list[str]) -> None:
        super().__init__()
        self.members = Members()
        self.bridge = Bridge(concepts)
        self.mmconv = Committee()
        self.strays = StrayDetector()
        self.photos = PhotoCheck()
        self.ensemble = Ensemble()
        self.drail = Drail()
        self.register_buffer("hazard_calibration", torch.tensor([[1.0], [0.0]]).repeat(1, max(HORIZONS)))

    def judge(self, scene: Scene, shift: Shift | None = None, foreign: Tensor | None = None) -> Judgement:
        facts = described(scene)
        reading, context = scene.reading, self.mmconv(scene, facts)
        logits = self.ensemble(terms(reading, context), foreignness(reading) if foreign is None else foreign)
        off_topic = with_strays(logits[:, OFF_TOPIC], self.strays(scene, facts))
        logits = logits.select_scatter(self.photos(scene, off_topic), 1, OFF_TOPIC)
        # Each part is scaled to a length near 1, so that one penalty suits them all.
        parts = [
            reading.sentence,
            reading.style / 5,
            normalize(context.fused),
            logits[:, : len(JUDGED)].sigmoid(),
        ]
        features = torch.cat(parts, 1)
        if shift:
            logits = logits + pad(shift(features), (0, len(OUTPUTS) - len(JUDGED)))
        scale, offset = self.hazard_calibration
        calm_so_far = torch.sigmoid(-(context.hazards * scale + offset)).cumprod(1)
        return Judgement(
            logits, 1 - calm_so_far[:, [steps - 1 for steps in HORIZONS]], context.chain, features
        )

    def weigh(self, excerpts: Excerpts, adapter: Adapter | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """Per excerpt: the logits, each comment's part in them, and what an adapter sees."""
        factors = self.drail(excerpts)
        logits = self.drail.marginal_logits(factors.scores)
        features = torch.cat([normalize(factors.summary), logits.sigmoid()], 1)
        return (logits + adapter.thread_shift(features) if adapter else logits), factors.evidence, features
