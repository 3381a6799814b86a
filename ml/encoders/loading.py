"""Pretrained transformers, frozen, in the form that runs fastest on the device."""

from pathlib import Path
from typing import Any

import torch
from transformers import PreTrainedModel
from transformers.utils import logging


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def frozen(kind: type[PreTrainedModel], folder: Path, device: torch.device) -> Any:
    logging.set_verbosity_error()  # loading one tower of two is no news
    logging.disable_progress_bar()
    dtype = torch.float16 if device.type == "cuda" else torch.float32
    model: torch.nn.Module = kind.from_pretrained(folder, dtype=dtype)
    return model.to(device).requires_grad_(False)
