"""A "cuda" device that computes on the processor, and refuses what a real one would: mixing the two.

It finds a tensor left on the wrong side. It says nothing of a card's kernels, memory or speed.
"""

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

CUDA, CPU = torch.device("cuda"), torch.device("cpu")
MAY_MIX = {"copy_", "__set__", "_has_compatible_shallow_copy_type"}


def memory_of(tensor):
    return tensor.untyped_storage() if tensor.layout == torch.strided else tensor


def on_card(tensor):
    return hasattr(memory_of(tensor), "on_card")


def is_device(value):
    return isinstance(value, torch.device) or (isinstance(value, str) and value in ("cpu", "cuda"))


def names_card(value):
    return is_device(value) and torch.device(value).type == "cuda"


class PretendGpu(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, leaves = function.__name__, tree_leaves((args, kwargs))
        tensors = [each for each in leaves if isinstance(each, Tensor)]
        if name == "_parse_to" or (function == Tensor.device.__get__ and not on_card(args[0])):
            return function(*args, **kwargs or {})
        if function == Tensor.device.__get__:
            return CUDA
        self.check(name, args, tensors)

        devices = [each for each in leaves if is_device(each)] + [CPU] * (name == "cpu")
        placing = tensors[-1:] if name == "to" else tensors[:1] if name == "copy_" else tensors
        to_card = names_card(devices[0]) if devices else any(map(on_card, placing))
        args, kwargs = tree_map(lambda each: CPU if names_card(each) else each, (args, kwargs or {}))
        result = function(*args, **kwargs)
        if name in ("to", "cpu") and on_card(args[0]) != to_card:
            result = result.clone()
        for each in tree_leaves(result) if to_card else ():
            if isinstance(each, Tensor):
                memory_of(each).on_card = True
        return result

    def check(self, name, args, tensors):
        if not any(map(on_card, tensors)) or name in MAY_MIX or name == "to":
            return
        if name in ("__getitem__", "__setitem__") and on_card(args[0]):  # Slices are copied across.
            by_slices = not any(isinstance(each, Tensor) for each in tree_leaves(args[1]))
            by_slices &= not isinstance(args[1], list)
            tensors = [each for each in args[2:] if isinstance(each, Tensor) and not by_slices]
        assert name not in ("numpy", "__array__"), "A tensor on the GPU cannot become an array."
        assert all(on_card(each) or not each.dim() for each in tensors), f"{name} mixes the two devices."
