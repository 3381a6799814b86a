"""How each comment stands to its post and its parent, in a few numbers."""

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.derailment.scene import NO_PARENT, PARENT_FACTS, POST_FACTS, Scene
from ml.outputs import columns
from ml.text.prepared import POST_WINDOWS

TONE = columns("toxic", "hostile", "spam")
LIKENESSES = 10
FACTS = LIKENESSES + POST_FACTS + PARENT_FACTS + len(TONE) + 1


def likenesses(topics: Tensor, scene: Scene) -> Tensor:
    """[comments, LIKENESSES]: cosines with the post's parts and the parent, and which of them exist."""
    text, images = scene.posts[:, :POST_WINDOWS], scene.posts[:, POST_WINDOWS:]
    slots = torch.stack([(topics * slot[scene.thread]).sum(-1) for slot in scene.posts.unbind(1)], 1)
    whole = F.normalize(text.sum(1))[scene.thread]
    parent = topics[scene.parent] * (scene.parent != NO_PARENT)[:, None]
    has_slot = scene.posts.any(-1)[scene.thread]
    best = slots.where(has_slot, -1)
    has_text, has_image = text.flatten(1).any(1)[scene.thread], images.flatten(1).any(1)[scene.thread]
    cosines = [
        slots[:, 0],
        best[:, :POST_WINDOWS].amax(1) * has_text,
        best[:, POST_WINDOWS:].amax(1) * has_image * 2,
        (topics * whole).sum(-1),
        (topics * parent).sum(-1),
        (parent * whole).sum(-1),
    ]
    return torch.stack(
        [*(cosine * 5 for cosine in cosines), has_text, has_image, topics.any(1), parent.any(1)], 1
    )


def topics_and_facts(scene: Scene) -> tuple[Tensor, Tensor]:
    reading = scene.reading
    topics = F.normalize(reading.sentence + scene.pictures)
    tone = reading.logits[:, :2, TONE].mean(1) / 3
    length = reading.words.clamp(max=300).log1p()[:, None] / 2 - 1
    facts = torch.cat([likenesses(topics, scene), scene.post_facts, scene.parent_facts, tone, length], 1)
    return topics, facts
