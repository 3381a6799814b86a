"""Stored threads in the shape that the models read and exports print."""

import base64
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal

from django.core.files.storage import default_storage
from django.db.models import QuerySet

from ml import conversation as shapes
from moderation.importers.shapes import ImportedThread
from moderation.models import Attachment, Comment, Thread

# "stored" leaves missing images out, and `open_image` resolves the rest.
# "named" gives references as they were imported; "embedded" gives data URIs wherever it can.
Images = Literal["stored", "named", "embedded"]
References = dict[tuple[int, int | None], list[str]]

THREADS_AT_ONCE = 100


def conversations(threads: Iterable[Thread], images: Images = "stored") -> Iterator[ImportedThread]:
    """Give threads with `select_related("community")`."""
    remaining = iter(threads)
    while batch := list(islice(remaining, THREADS_AT_ONCE)):
        comments = defaultdict(list)
        for row in Comment.objects.filter(thread__in=batch).order_by("thread", "position"):
            comments[row.thread_id].append(row)
        named = references(Attachment.objects.filter(thread__in=batch), images)
        yield from (shaped(thread, comments[thread.pk], named) for thread in batch)


def open_image(reference: str) -> bytes | None:
    try:
        with default_storage.open(reference) as file:
            return bytes(file.read())
    except FileNotFoundError:
        return None


def references(attachments: QuerySet[Attachment], images: Images) -> References:
    found: References = defaultdict(list)
    for thread, comment, named, stored in attachments.values_list(
        "thread", "comment", "reference", "image__file"
    ):
        reference = stored if images == "stored" else named
        if images == "embedded" and stored and (content := open_image(stored)):
            reference = f"data:image/{stored.rpartition('.')[2]};base64,{base64.b64encode(content).decode()}"
        if reference:
            found[thread, comment].append(reference)
    return found


def shaped(thread: Thread, comments: Sequence[Comment], images: References) -> ImportedThread:
    return ImportedThread(
        source=thread.source,
        id=thread.external_id,
        community=thread.community.name,
        title=thread.title,
        label=thread.label,
        text=thread.text,
        author=thread.author,
        created_at=thread.created_at,
        url=thread.url,
        flat=thread.flat,
        expected_comments=thread.expected_comments,
        images=images.get((thread.pk, None), []),
        comments=[
            shapes.Comment(
                id=row.external_id,
                parent_id=row.parent_external_id,
                author=row.author,
                text=row.text,
                created_at=row.created_at,
                score=row.votes,
                deleted=row.deleted,
                images=images.get((thread.pk, row.pk), []),
            )
            for row in comments
        ],
    )
