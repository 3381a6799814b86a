"""Down the reply chains of a scene, each comment once."""

from collections.abc import Callable

from torch import Tensor
from torch.nn import functional as F

from ml.derailment.scene import STATE_WIDTH, Scene


def walk(step: Callable[[Tensor, Tensor], Tensor], comments: Tensor, scene: Scene, seat: int) -> Tensor:
    """Each comment's state from its parent's, a level at a time. The last row is the empty chain."""
    states = F.pad(scene.chain.split(STATE_WIDTH, 1)[seat], (0, 0, 0, 1))
    says_something = scene.says_something[:, None]
    rows = (~scene.known).nonzero()[:, 0]
    depths, order = scene.depth[rows].sort(stable=True)
    for level in rows[order].split(depths.unique_consecutive(return_counts=True)[1].tolist()):
        before = states[scene.parent[level]]
        states[level] = step(comments[level], before).where(says_something[level], before)
    return states
