"""From prepared threads to scenes: reads what is new, and recalls what is known."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.derailment.bridge import See, seen
from ml.derailment.overlap import OVERLAP_WIDTH, word_overlaps
from ml.derailment.scene import POST_SLOTS, Scene, build_scene
from ml.encoders import english
from ml.harm.isolation import isolate_threats
from ml.reader import Reader
from ml.reading import Reading, pool
from ml.states import unpack_comments, unpack_post
from ml.text.prepared import POST_WINDOWS, Prepared

POST = ""  # its key among the known states

Known = Mapping[str, bytes]


def known_rows(prepared: Prepared, known: Known) -> dict[int, bytes]:
    comments = enumerate(prepared.thread.comments)
    return {at: state for at, comment in comments if comment.id != POST and (state := known.get(comment.id))}


def post_slots(sentences: Tensor, images: list[Tensor]) -> Tensor:
    post = sentences.new_zeros(POST_SLOTS, english.WIDTH)
    post[: len(sentences)] = sentences
    for slot, image in enumerate(images, POST_WINDOWS):
        post[slot] = image
    return post


class Part(NamedTuple):
    prepared: Prepared
    post: bytes | None
    states: dict[int, bytes]


def new_overlaps(reader: Reader, parts: Sequence[Part]) -> list[Tensor]:
    """Per thread, with zeros for the comments that are known."""
    every = [(part, at) for part in parts for at in range(len(part.prepared.words))]
    rows = [row for row, (part, at) in enumerate(every) if at not in part.states]
    overlaps = torch.zeros(len(every), 2, OVERLAP_WIDTH, device=reader.device)
    comments = [(part.prepared, at) for part, at in map(every.__getitem__, rows)]
    overlaps[rows] = word_overlaps(reader.vocabulary, comments, reader.batch_tokens)
    return list(overlaps.split([len(part.prepared.words) for part in parts]))


def stage_thread(reader: Reader, part: Part, texts: Reading, overlaps: Tensor, see: See) -> Scene:
    prepared, known_post, states = part
    thread = prepared.thread
    first = len(texts.words) - len(thread.comments)
    reading = texts.take(slice(first, None))
    if known_post:
        post = unpack_post(known_post).to(reader.device)
    else:
        post = post_slots(texts.sentence[:first], seen(thread.images, see))

    pictures = torch.zeros_like(reading.sentence)
    for index, comment in enumerate(thread.comments):
        if index not in states and not comment.is_gone and (images := seen(comment.images, see)):
            pictures[index] = F.normalize(torch.stack(images).sum(0), dim=0)
    chains = {}
    if rows := list(states):
        recalled, chain_states, pictures[rows] = unpack_comments(list(states.values()), reader.device)
        for column, values in zip(reading, recalled, strict=True):
            column[rows] = values
        chains = dict(zip(rows, chain_states, strict=True))
    return build_scene(prepared, reading, overlaps, pictures, post, chains)


@torch.no_grad()
def stage(
    reader: Reader, threads: Sequence[Prepared], see: See, known: Sequence[Known] | None = None
) -> list[Scene]:
    parts = [
        Part(each, states.get(POST), known_rows(each, states))
        for each, states in zip(threads, known or [{}] * len(threads), strict=True)
    ]
    posts = [[] if part.post else [[window] for window in part.prepared.post] for part in parts]
    unread = [
        [] if at in part.states else windows
        for part in parts
        for at, windows in enumerate(part.prepared.windows)
    ]
    comments = iter(isolate_threats(unread, reader.members.ngrams))
    texts = [[*post, *islice(comments, len(each.windows))] for post, each in zip(posts, threads, strict=True)]
    every = [text for own in texts for text in own]
    compared = reader.cores.aside.submit(new_overlaps, reader, parts)
    reading = reader.read(every)
    if every:
        reading = pool(reading, torch.tensor([len(text) for text in every], device=reader.device))
    ends = accumulate(map(len, texts))
    return [
        stage_thread(reader, part, reading.take(slice(end - len(own), end)), overlaps, see)
        for part, own, end, overlaps in zip(parts, texts, ends, compared.result(), strict=True)
    ]
