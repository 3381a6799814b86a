"""From prepared threads to scenes: reads what is new, and recalls what is known."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, islice

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.conversation import Comment
from ml.derailment.bridge import See
from ml.derailment.scene import POST_IMAGES, POST_SLOTS, Bags, Scene, build_scene, word_overlaps
from ml.encoders import english
from ml.harm.isolation import isolate_threats
from ml.reader import Reader
from ml.reading import Reading, pool
from ml.states import unpack_comments, unpack_post
from ml.text.prepared import POST_WINDOWS, Prepared

POST = ""  # its key among the known states

Known = Mapping[str, bytes]


def state_of(comment: Comment, known: Known) -> bytes | None:
    return known.get(comment.id) if comment.id != POST else None


def seen(references: Sequence[str], see: See) -> list[Tensor]:
    return list(islice((vector for vector in map(see, references) if vector is not None), POST_IMAGES))


def post_slots(sentences: Tensor, images: list[Tensor]) -> Tensor:
    post = sentences.new_zeros(POST_SLOTS, english.WIDTH)
    post[: len(sentences)] = sentences
    for slot, image in enumerate(images, POST_WINDOWS):
        post[slot] = image
    return post


def new_overlaps(reader: Reader, prepared: Prepared, known: Known) -> Tensor:
    unknown = [not state_of(comment, known) for comment in prepared.thread.comments]
    return word_overlaps(Bags(prepared, reader.vocabulary), unknown)


def stage_thread(
    reader: Reader, prepared: Prepared, texts: Reading, overlaps: Tensor, see: See, known: Known
) -> Scene:
    thread = prepared.thread
    first = len(texts.words) - len(thread.comments)
    reading = texts.take(slice(first, None))
    if POST in known:
        post = unpack_post(known[POST]).to(reader.device)
    else:
        post = post_slots(texts.sentence[:first], seen(thread.images, see))

    states = {at: state for at, comment in enumerate(thread.comments) if (state := state_of(comment, known))}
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
    return build_scene(prepared, reading, overlaps, pictures, post, chains)


@torch.no_grad()
def stage(
    reader: Reader, threads: Sequence[Prepared], see: See, known: Sequence[Known] | None = None
) -> list[Scene]:
    pairs = list(zip(threads, known or [{}] * len(threads), strict=True))
    posts = [[] if POST in states else [[window] for window in each.post] for each, states in pairs]
    unread = [
        [] if state_of(comment, states) else windows
        for each, states in pairs
        for comment, windows in zip(each.thread.comments, each.windows, strict=True)
    ]
    comments = iter(isolate_threats(unread, reader.members.ngrams))
    texts = [[*post, *islice(comments, len(each.windows))] for post, each in zip(posts, threads, strict=True)]
    every = [text for own in texts for text in own]
    compared = reader.cores.aside.submit(lambda: [new_overlaps(reader, *pair) for pair in pairs])
    reading = reader.read(every)
    if every:
        reading = pool(reading, torch.tensor([len(text) for text in every], device=reader.device))
    ends = accumulate(map(len, texts))
    return [
        stage_thread(reader, each, reading.take(slice(end - len(own), end)), overlaps, see, states)
        for (each, states), own, end, overlaps in zip(pairs, texts, ends, compared.result(), strict=True)
    ]
