"""The first layers of a MiniLM, frozen. They are given embeddings.

transformers' own BERT also multiplies the padding, and takes seconds to import.
"""

from collections.abc import Collection
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional as F

from ml.encoders.loading import precision
from ml.encoders.sources import WEIGHTS

LAYERS, WIDTH, HEADS, POSITIONS, EPSILON = 6, 384, 12, 512, 1e-12
STORED_AS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "attended": "attention.output.dense",
    "attended_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "norm": "output.LayerNorm",
}


class Packing:
    """Between [windows, tokens, ...] and the rows of the tokens that are not padding."""

    def __init__(self, mask: Tensor) -> None:
        self.mask, self.rows, self.places = mask, mask.flatten().nonzero()[:, 0], mask.flatten().cumsum(0) - 1

    def packed(self, padded: Tensor) -> Tensor:
        return padded.reshape(-1, WIDTH).index_select(0, self.rows)

    def padded(self, packed: Tensor) -> Tensor:
        """The padding repeats each window's last token."""
        return packed.index_select(0, self.places).view(*self.mask.shape, WIDTH)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.attended = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.attended_norm, self.norm = nn.LayerNorm(WIDTH, EPSILON), nn.LayerNorm(WIDTH, EPSILON)

    def forward(self, states: Tensor, packing: Packing) -> Tensor:
        query, key, value = (
            packing.padded(linear(states)).unflatten(2, (HEADS, -1)).transpose(1, 2)
            for linear in (self.query, self.key, self.value)
        )
        mixed = F.scaled_dot_product_attention(query, key, value, packing.mask[:, None, None])
        states = self.attended_norm(states + self.attended(packing.packed(mixed.transpose(1, 2))))
        return self.norm(states + self.down(F.gelu(self.up(states))))


class Bert(nn.Module):
    positions: Tensor

    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__()
        # Not on the meta device, whose first use imports torch's compiler and takes two seconds.
        self.register_buffer("positions", torch.empty(POSITIONS, WIDTH))
        self.norm = nn.LayerNorm(WIDTH, EPSILON)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.load_state_dict(stored_weights(folder), assign=True)
        self.to(device, precision(device)).requires_grad_(False)

    def forward(self, embeddings: Tensor, mask: Tensor, after: Collection[int] = (LAYERS,)) -> list[Tensor]:
        """The states after each of the layers named, counting from 1."""
        packing, found = Packing(mask), []
        states = self.norm(packing.packed(embeddings.to(self.positions) + self.positions[: mask.shape[1]]))
        for count, layer in enumerate(self.layers, 1):
            states = layer(states, packing)
            if count in after:
                found.append(packing.padded(states).float())
        return found


def stored_weights(folder: Path) -> dict[str, Tensor]:
    modules = {"norm": "embeddings.LayerNorm"} | {
        f"layers.{layer}.{ours}": f"encoder.layer.{layer}.{theirs}"
        for layer in range(LAYERS)
        for ours, theirs in STORED_AS.items()
    }
    with safe_open(folder / WEIGHTS, "pt") as file:
        positions, kinds = (
            file.get_tensor(f"embeddings.{name}_embeddings.weight") for name in ("position", "token_type")
        )
        return {"positions": positions + kinds[0]} | {
            f"{ours}.{part}": file.get_tensor(f"{theirs}.{part}")
            for ours, theirs in modules.items()
            for part in ("weight", "bias")
        }


def word_table(folder: Path) -> Tensor:
    with safe_open(folder / WEIGHTS, "pt") as file:
        return file.get_tensor("embeddings.word_embeddings.weight")
