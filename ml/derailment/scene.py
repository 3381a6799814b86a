"""Threads as tensors: each comment with its post, its parent and the facts that link them."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor

from ml.derailment.overlap import OVERLAP_WIDTH
from ml.reading import Reading, joined
from ml.text.prepared import POST_WINDOWS, Prepared

POST_IMAGES = 4
POST_SLOTS = POST_WINDOWS + POST_IMAGES
COMMITTEE, STATE_WIDTH = 3, 96
FUSED_WIDTH = COMMITTEE * STATE_WIDTH
DRIFT_ANSWERS = 3
CHAIN_WIDTH = FUSED_WIDTH + DRIFT_ANSWERS + 1
POST_FACTS, PARENT_FACTS = OVERLAP_WIDTH + 3, OVERLAP_WIDTH + 4
NO_PARENT = -1


class Scene(NamedTuple):
    reading: Reading  # a row per comment, as below
    pictures: Tensor  # [comments, width]: its own images, as a sentence would put them
    sight: Tensor  # [comments, 2]: the say of SigLIP's text tower, and its cosine with the likest image
    post_facts: Tensor  # [comments, POST_FACTS]
    parent_facts: Tensor  # [comments, PARENT_FACTS]
    chain: Tensor  # [comments, CHAIN_WIDTH]: the state after each known comment
    known: Tensor  # [comments]
    depth: Tensor  # [comments]
    parent: Tensor  # [comments]: a row, or NO_PARENT
    thread: Tensor  # [comments]: a row of `posts`
    posts: Tensor  # [threads, POST_SLOTS, width]: text windows, then images; zero where absent

    @property
    def says_something(self) -> Tensor:
        return (self.reading.words > 0) | self.pictures.any(1)

    def keeping(self, post: Tensor, image: Tensor, chain: Tensor) -> Scene:
        """With parts of the context left out. Each argument holds 1 or 0 per thread."""
        slots = torch.cat([post[:, None].expand(-1, POST_WINDOWS), image[:, None].expand(-1, POST_IMAGES)], 1)
        return self._replace(
            posts=self.posts * slots[..., None],
            pictures=self.pictures * image[self.thread, None],
            post_facts=self.post_facts * post[self.thread, None],
            parent_facts=self.parent_facts * chain[self.thread, None],
            parent=self.parent.where(chain[self.thread] > 0, NO_PARENT),
        )


def join_scenes(scenes: Sequence[Scene]) -> Scene:
    rows = accumulate((len(scene.parent) for scene in scenes), initial=0)
    threads = accumulate((len(scene.posts) for scene in scenes), initial=0)
    shifted = [
        scene._replace(parent=scene.parent + row * (scene.parent != NO_PARENT), thread=scene.thread + thread)
        for scene, row, thread in zip(scenes, rows, threads, strict=False)
    ]
    readings, *tensors = zip(*shifted, strict=True)
    return Scene(joined(readings), *map(torch.cat, tensors))


def layout_facts(prepared: Prepared, index: int) -> list[float]:
    """Three about the post, then four about the parent."""
    thread, comment = prepared.thread, prepared.thread.comments[index]
    post_words = sum(map(len, prepared.post))
    facts = [
        post_words > 0,
        math.log1p(post_words) / 3,
        bool(comment.author) and comment.author == thread.author,
    ]
    if (at := prepared.tree.parents[index]) is None:
        return [*facts, 0, 0, 0, 0]
    author = thread.comments[at].author
    by_same, by_poster = (bool(author) and author == other for other in (comment.author, thread.author))
    return [*facts, 1, not comment.parent_id, by_same, by_poster]


def build_scene(
    prepared: Prepared,
    reading: Reading,
    overlaps: Tensor,
    pictures: Tensor,
    post: Tensor,
    chains: Mapping[int, Tensor],
) -> Scene:
    """One thread. `chains` holds the states of the comments that are known already."""
    count = len(pictures)
    states = pictures.new_zeros(count, CHAIN_WIDTH)
    for index, state in chains.items():
        states[index] = state
    layout = pictures.new_tensor([layout_facts(prepared, index) for index in range(count)]).view(count, 7)
    parents = [NO_PARENT if parent is None else parent for parent in prepared.tree.parents]
    links = [[index in chains for index in range(count)], prepared.tree.depths, parents, [0] * count]
    known, depth, parent, thread = torch.tensor(links, dtype=torch.long, device=pictures.device)
    post_facts = torch.cat([overlaps[:, 0], layout[:, :3]], 1)
    parent_facts = torch.cat([overlaps[:, 1], layout[:, 3:]], 1)
    sight = pictures.new_zeros(count, 2)
    return Scene(
        reading,
        pictures,
        sight,
        post_facts,
        parent_facts,
        states,
        known > 0,
        depth,
        parent,
        thread,
        post[None],
    )
