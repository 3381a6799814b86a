"""From prepared threads to scenes: reads what is new, and recalls what is known."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.derailment.scene import POST_IMAGES, POST_SLOTS, Bags, Scene, build_scene
from ml.encoders import english
from ml.harm.isolation import isolate_threats
from ml.reading import Reader, Reading, pool
from ml.states import unpack_comments, unpack_post
from ml.text.prepared import POST_WINDOWS, Prepared
from ml.text.words import Window

POST = ""  # its key among the known states

Known = Mapping[str, bytes]
See = Callable[[str], Tensor | None]  # an image's reference to its sentence vector


def known_states(prepared: Prepared, known: Known) -> dict[int, bytes]:
    comments = enumerate(prepared.thread.comments)
    return {index: known[comment.id] for index, comment in comments if comment.id and comment.id in known}


def unread_texts(prepared: Prepared, known: Known) -> list[list[Window]]:
    """The post's windows one by one, then the comments."""
    states = known_states(prepared, known)
    post = [] if POST in known else prepared.post
    comments = [[] if index in states else windows for index, windows in enumerate(prepared.windows)]
    return [[window] for window in post] + comments


def seen(references: Sequence[str], see: See) -> list[Tensor]:
    return list(islice((vector for vector in map(see, references) if vector is not None), POST_IMAGES))


def post_slots(sentences: Tensor, images: list[Tensor]) -> Tensor:
    post = sentences.new_zeros(POST_SLOTS, english.WIDTH)
    post[: len(sentences)] = sentences
    for slot, image in enumerate(images, POST_WINDOWS):
        post[slot] = image
    return post


def stage_thread(reader: Reader, prepared: Prepared, texts: Reading, see: See, known: Known) -> Scene:
    thread = prepared.thread
    first = len(texts.words) - len(thread.comments)
    reading = texts.take(slice(first, None))
    if POST in known:
        post = unpack_post(known[POST]).to(reader.device)
    else:
        post = post_slots(texts.sentence[:first], seen(thread.images, see))

    states = known_states(prepared, known)
    pictures = torch.zeros_like(reading.sentence)
    for index, comment in enumerate(thread.comments):
        if index not in states and not comment.is_gone and (images := seen(comment.images, see)):
            pictures[index] = F.normalize(torch.stack(images).sum(0), dim=0)
    chains = {}
    if rows := list(states):
        recalled, chain_states, pictures[rows] = unpack_comments(list(states.values()), reader.device)
        for part, values in zip(reading, recalled, strict=True):
            part[rows] = values
        chains = dict(zip(rows, chain_states, strict=True))
    return build_scene(Bags(prepared, reader.vocabulary), reading, pictures, post, chains)


@torch.no_grad()
def stage(
    reader: Reader, threads: Sequence[Prepared], see: See, known: Sequence[Known] | None = None
) -> list[Scene]:
    known = known or [{}] * len(threads)
    texts = list(map(unread_texts, threads, known))
    comments = [own[len(own) - len(each.windows) :] for own, each in zip(texts, threads, strict=True)]
    isolate_threats(list(chain.from_iterable(comments)), reader.members.ngrams)
    counts = torch.tensor(
        [len(text) for text in chain.from_iterable(texts)], dtype=torch.long, device=reader.device
    )
    reading = reader.read([window for text in chain.from_iterable(texts) for window in text])
    pooled = pool(reading, counts) if len(counts) else reading
    scenes, start = [], 0
    for prepared, own, states in zip(threads, texts, known, strict=True):
        scenes.append(
            stage_thread(reader, prepared, pooled.take(slice(start, start + len(own))), see, states)
        )
        start += len(own)
    return scenes
