"""Threads with the labels that stand, a piece at a time, so that any number fits in memory."""

import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from ml import conversation as shapes
from moderation.models import Attachment, Community, Consensus, Thread
from moderation.queries.answers import attach_labels
from moderation.queries.conversations import THREADS_AT_ONCE, conversations, open_image

# JSON allows these bare, but some readers break lines at them and some terminals obey them.
UNSAFE_BARE = re.compile("[\x7f-\x9f\u2028\u2029]")


def exportable(community: Community | None, labelled_only: bool = False) -> QuerySet[Thread]:
    """Never the examples: imported elsewhere, they would pass for real threads and train a model."""
    threads = (community.threads if community else Thread.objects).filter(is_example=False)
    if labelled_only:
        threads = threads.filter(Exists(Consensus.objects.filter(thread=OuterRef("pk")).exclude(answers={})))
    return threads.select_related("community").order_by("pk")


def json_lines(threads: QuerySet[Thread], packed: set[str] | None = None) -> Iterator[str]:
    """With `packed`, stored images are named by their paths in storage, which are added to it."""
    remaining = threads.iterator(THREADS_AT_ONCE)
    while batch := list(islice(remaining, THREADS_AT_ONCE)):
        answers: dict[int, dict[str | None, Any]] = defaultdict(dict)
        standing = Consensus.objects.filter(thread__in=batch)
        for pk, comment_id, found in standing.values_list("thread", "comment__external_id", "answers"):
            answers[pk][comment_id] = found
        shaped = dict(zip((row.pk for row in batch), conversations(batch, "named"), strict=True))
        if packed is not None:
            name_stored_images(dict(shaped), packed)
        for pk, thread in shaped.items():
            attach_labels(thread, answers[pk])
            yield json_line(thread)


def name_stored_images(threads: dict[int, shapes.Thread], packed: set[str]) -> None:
    names: dict[tuple[int, str | None], list[str]] = defaultdict(list)
    attachments = Attachment.objects.filter(thread__in=threads)
    for pk, comment_id, named, stored in attachments.values_list(
        "thread", "comment__external_id", "reference", "image__file"
    ):
        names[pk, comment_id].append(stored or named)
        if stored:
            packed.add(stored)
    for pk, thread in threads.items():
        thread.images = names.get((pk, None), [])
        for comment in thread.comments:
            comment.images = names.get((pk, comment.id), [])


def json_line(thread: shapes.Thread) -> str:
    fields = thread.model_dump(mode="json", exclude_defaults=True)
    fields["comments"] = fields.pop("comments", [])
    line = json.dumps(fields, ensure_ascii=False)
    return UNSAFE_BARE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


class Outlet(io.RawIOBase):
    """Cannot seek, which tells zipfile never to go back over what has been sent."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, piece: Any) -> int:
        self.pieces.append(bytes(piece))
        return len(piece)

    def drain(self) -> list[bytes]:
        pieces, self.pieces = self.pieces, []
        return pieces


def zip_pieces(threads: QuerySet[Thread]) -> Iterator[bytes]:
    outlet = Outlet()
    images: set[str] = set()
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open("threads.jsonl", "w", force_zip64=True) as member:
            for line in json_lines(threads, images):
                member.write(line.encode())
                yield from outlet.drain()
        for name in sorted(images):
            if (content := open_image(name)) is not None:
                archive.writestr(name, content, zipfile.ZIP_STORED)
                yield from outlet.drain()
    yield from outlet.drain()
