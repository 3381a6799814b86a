"""SigLIP's two towers, which put images and texts in one space."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageOps
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F
lazy import transformers  # slow to import, and most threads have no image

from ml.encoders.loading import precision

WIDTH = 768
SIDE = 224
TEXT_TOKENS = 64  # it was trained with exactly this many, padding included


def tower(kind: str, folder: Path, device: torch.device) -> Any:
    transformers.logging.set_verbosity_error()  # loading one tower of two is no news
    transformers.logging.disable_progress_bar()
    model = getattr(transformers, kind).from_pretrained(folder, dtype=precision(device))
    return model.to(device).requires_grad_(False)


def pixels(data: bytes) -> Tensor | None:
    """[3, SIDE, SIDE] from -1 to 1, or None where the bytes are no image."""
    try:
        with Image.open(io.BytesIO(data)) as image:
            image.draft("RGB", (4 * SIDE, 4 * SIDE))
            square = ImageOps.exif_transpose(image).convert("RGB").resize((SIDE, SIDE))
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        return None
    return torch.from_numpy(np.array(square)).permute(2, 0, 1) / 127.5 - 1


class ImageTower:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.model = tower("SiglipVisionModel", folder, device)

    @torch.no_grad()
    def __call__(self, data: bytes) -> Tensor | None:
        if (image := pixels(data)) is None:
            return None
        pooled = self.model(image[None].to(self.model.device, self.model.dtype)).pooler_output
        return F.normalize(pooled[0].float(), dim=-1)


class TextTower:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.model = tower("SiglipTextModel", folder, device)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(TEXT_TOKENS)
        self.tokenizer.enable_padding(length=TEXT_TOKENS, pad_id=self.tokenizer.token_to_id("</s>"))

    @torch.no_grad()
    def __call__(self, text: str) -> Tensor:
        ids = torch.tensor([self.tokenizer.encode(text).ids], device=self.model.device)
        return F.normalize(self.model(ids).pooler_output[0].float(), dim=-1)
