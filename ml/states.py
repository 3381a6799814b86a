"""What is remembered of a comment or a post, as bytes, so that a later reply costs only its own reading."""

import math
import zlib
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ml.derailment.scene import CHAIN_WIDTH, POST_SLOTS
from ml.encoders import english
from ml.reading import SHAPES, Reading

SIZES = [*map(math.prod, SHAPES), CHAIN_WIDTH, english.WIDTH]


def pack(values: np.ndarray) -> bytes:
    return zlib.compress(values.astype("<f2").tobytes(), 1)  # most states end in absent images


def unpack(state: bytes) -> Tensor:
    return torch.from_numpy(np.frombuffer(zlib.decompress(state), "<f2").astype(np.float32))


def pack_post(post: Tensor) -> bytes:
    return pack(post.cpu().numpy())


def unpack_post(state: bytes) -> Tensor:
    return unpack(state).view(POST_SLOTS, english.WIDTH)


def pack_comments(reading: Reading, chain: Tensor, pictures: Tensor) -> list[bytes]:
    parts = [
        part.reshape(len(chain), size) for part, size in zip((*reading, chain, pictures), SIZES, strict=True)
    ]
    return [pack(row) for row in torch.cat(parts, 1).cpu().numpy()]


def unpack_comments(states: Sequence[bytes], device: torch.device) -> tuple[Reading, Tensor, Tensor]:
    *parts, chain, pictures = torch.stack([unpack(state) for state in states]).to(device).split(SIZES, 1)
    return (
        Reading(*(part.reshape(-1, *shape) for part, shape in zip(parts, SHAPES, strict=True))),
        chain,
        pictures,
    )
