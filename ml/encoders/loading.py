"""Pretrained transformers, frozen, in the form that runs fastest on the device."""

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from transformers import BertModel, PreTrainedModel
from transformers.utils import logging

from ml.encoders.sources import WEIGHTS


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def precision(device: torch.device) -> torch.dtype:
    return torch.float16 if device.type == "cuda" else torch.float32


def frozen(kind: type[PreTrainedModel], folder: Path, device: torch.device, **config: Any) -> Any:
    logging.set_verbosity_error()  # loading one tower of two is no news
    logging.disable_progress_bar()
    model: torch.nn.Module = kind.from_pretrained(folder, dtype=precision(device), **config)
    return model.to(device).requires_grad_(False)


def bert_layers(folder: Path, device: torch.device, count: int) -> Any:
    """The first layers of a BERT, without its vocabulary: they are given embeddings."""
    sizes = {"num_hidden_layers": count, "vocab_size": 1, "ignore_mismatched_sizes": True}
    return frozen(BertModel, folder, device, add_pooling_layer=False, **sizes)


def word_table(folder: Path) -> torch.Tensor:
    with safe_open(folder / WEIGHTS, "pt") as weights:
        return weights.get_tensor("embeddings.word_embeddings.weight")


def has_bfloat16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def fast_products() -> torch.autocast:
    """Matrix products in bfloat16, on a processor that has it. Any other would emulate it, slowly."""
    return torch.autocast("cpu", enabled=has_bfloat16())
