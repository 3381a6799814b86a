"""The ensemble's fine-tuned members. A bundle holds only what training changed in each encoder (LoRA)."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from ml.encoders.bert import LAYERS, WIDTH
from ml.harm.members import Answer, Summary

RANK = 16
# Each layer's query, key, value and output, then its two feed-forward matrices.
LAYER_SHAPES = [(WIDTH, WIDTH)] * 4 + [(WIDTH, 4 * WIDTH), (4 * WIDTH, WIDTH)]


class LowRank(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.down = nn.Linear(inputs, RANK, bias=False)
        self.up = nn.Linear(RANK, outputs, bias=False)
        nn.init.zeros_(self.up.weight)

    def add_to(self, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        """A forward hook, so that training needs no gradient of the full matrix."""
        return output.addmm(self.down(inputs[0]), self.up.weight.T)


class TunedMember(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.changes = nn.ModuleList(LowRank(*shape) for shape in LAYER_SHAPES * LAYERS)
        self.summary = Summary(WIDTH)

    def beside(self, encoder: nn.Module) -> Iterator[tuple[nn.Linear, LowRank]]:
        linears = (each for each in encoder.modules() if isinstance(each, nn.Linear))
        changes = (each for each in self.changes if isinstance(each, LowRank))
        return zip(linears, changes, strict=True)

    @torch.no_grad()
    def merge_into(self, encoder: nn.Module) -> None:
        for linear, change in self.beside(encoder):
            linear.weight.data = linear.weight + (change.up.weight @ change.down.weight).to(linear.weight)

    def forward(self, tokens: Tensor, mask: Tensor) -> Answer:
        return self.summary(tokens * 2, mask)
