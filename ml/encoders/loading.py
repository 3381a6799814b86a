"""The device, and the precision that runs fastest on it."""

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def precision(device: torch.device) -> torch.dtype:
    return torch.float16 if device.type == "cuda" else torch.float32


def has_bfloat16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def fast_products() -> torch.autocast:
    """Matrix products in bfloat16, on a processor that has it. Any other would emulate it, slowly."""
    return torch.autocast("cpu", enabled=has_bfloat16())
