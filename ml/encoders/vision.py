"""SigLIP. Scoring needs only its image tower; training also asks its text tower."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F
from transformers import SiglipTextModel, SiglipVisionModel

from ml.encoders.loading import frozen

WIDTH = 768
SIDE = 224
TEXT_TOKENS = 64  # it was trained with exactly this many, padding included


def pixels(data: bytes) -> Tensor | None:
    """[3, SIDE, SIDE] from -1 to 1, or None where the bytes are no image."""
    try:
        with Image.open(io.BytesIO(data)) as image:
            image.draft("RGB", (4 * SIDE, 4 * SIDE))
            square = ImageOps.exif_transpose(image).convert("RGB").resize((SIDE, SIDE))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return torch.from_numpy(np.array(square)).permute(2, 0, 1) / 127.5 - 1


class ImageTower:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.model = frozen(SiglipVisionModel, folder, device)

    @torch.no_grad()
    def __call__(self, data: bytes) -> Tensor | None:
        if (image := pixels(data)) is None:
            return None
        pooled = self.model(image[None].to(self.model.device, self.model.dtype)).pooler_output
        return F.normalize(pooled[0].float(), dim=-1)


class TextTower:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.model = frozen(SiglipTextModel, folder, device)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(TEXT_TOKENS)
        self.tokenizer.enable_padding(length=TEXT_TOKENS, pad_id=self.tokenizer.token_to_id("</s>"))

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> Tensor:
        ids = torch.tensor(
            [each.ids for each in self.tokenizer.encode_batch(texts)], device=self.model.device
        )
        return F.normalize(self.model(ids).pooler_output.float(), dim=-1)
