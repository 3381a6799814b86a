"""A whole bundle is too large to keep for each format, so its manifest and its tensors' shapes are kept."""

import hashlib
import json

import torch
from safetensors.torch import load_file, save

from ml.manifest import MANIFEST, SHIPPED, WEIGHTS


def shipped_layout():
    tensors = load_file(SHIPPED / WEIGHTS)
    shapes = {name: [str(each.dtype).removeprefix("torch."), *each.shape] for name, each in tensors.items()}
    return {"manifest": json.loads((SHIPPED / MANIFEST).read_text()), "tensors": shapes}


def write_bundle(layout, folder):
    shapes = layout["tensors"].items()
    weights = save({name: torch.ones(shape, dtype=getattr(torch, kind)) for name, (kind, *shape) in shapes})
    (folder / WEIGHTS).write_bytes(weights)
    digest = {"weights_sha256": hashlib.sha256(weights).hexdigest()}
    (folder / MANIFEST).write_text(json.dumps(layout["manifest"] | digest))
