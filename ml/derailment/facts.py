"""How each comment stands to its post and its parent, in a few numbers."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.derailment.scene import NO_PARENT, PARENT_FACTS, POST_FACTS, Scene
from ml.outputs import columns
from ml.text.prepared import POST_WINDOWS

TONE = columns("toxic", "hostile", "spam")


class Likenesses(NamedTuple):
    """Each comment's cosines, and which of the things compared exist."""

    title: Tensor
    text: Tensor  # the likest window of the post
    image: Tensor  # the likest of its images
    post: Tensor
    parent: Tensor
    parent_with_post: Tensor
    has_text: Tensor
    has_image: Tensor
    has_topic: Tensor
    has_parent: Tensor


SCALES = (5, 5, 10, 5, 5, 5, 1, 1, 1, 1)
FACTS = len(SCALES) + POST_FACTS + PARENT_FACTS + len(TONE) + 1


def topics_of(scene: Scene) -> Tensor:
    return F.normalize(scene.reading.sentence + scene.pictures)


def under_text_alone(scene: Scene) -> Tensor:
    """The comments that can be compared with their post, where that has words and no image."""
    slots = scene.posts.any(-1)[scene.thread]
    return slots[:, :POST_WINDOWS].any(1) & ~slots[:, POST_WINDOWS:].any(1) & topics_of(scene).any(1)


def likenesses(topics: Tensor, scene: Scene) -> Likenesses:
    text, images = scene.posts[:, :POST_WINDOWS], scene.posts[:, POST_WINDOWS:]
    slots = torch.stack([(topics * slot[scene.thread]).sum(-1) for slot in scene.posts.unbind(1)], 1)
    whole = F.normalize(text.sum(1))[scene.thread]
    parent = topics[scene.parent] * (scene.parent != NO_PARENT)[:, None]
    has_slot = scene.posts.any(-1)[scene.thread]
    best = slots.where(has_slot, -1)
    has_text, has_image = text.flatten(1).any(1)[scene.thread], images.flatten(1).any(1)[scene.thread]
    return Likenesses(
        slots[:, 0],
        best[:, :POST_WINDOWS].amax(1) * has_text,
        best[:, POST_WINDOWS:].amax(1) * has_image,
        (topics * whole).sum(-1),
        (topics * parent).sum(-1),
        (parent * whole).sum(-1),
        has_text,
        has_image,
        topics.any(1),
        parent.any(1),
    )


class Described(NamedTuple):
    topics: Tensor  # [comments, english.WIDTH]
    facts: Tensor  # [comments, FACTS]


def described(scene: Scene) -> Described:
    reading, topics = scene.reading, topics_of(scene)
    alike = torch.stack(likenesses(topics, scene), 1) * topics.new_tensor(SCALES)
    tone = reading.tone[:, TONE] / 3
    length = reading.words.clamp(max=300).log1p()[:, None] / 2 - 1
    return Described(topics, torch.cat([alike, scene.post_facts, scene.parent_facts, tone, length], 1))
