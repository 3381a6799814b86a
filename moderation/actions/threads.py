"""The one way in for threads, from files, the form and the API."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db import transaction

from ml import conversation as shapes
from moderation.actions.audit import record
from moderation.actions.communities import DEFAULT_NAME, ensure_community
from moderation.actions.storing.attachments import gather_images
from moderation.actions.storing.batch import Part
from moderation.actions.storing.posts import locked_rows, table_source
from moderation.actions.storing.staleness import comes_too_late, restore_order
from moderation.actions.storing.writing import write
from moderation.importers.identity import cut_loops, identify
from moderation.importers.shapes import OWN_SOURCE, ImportedThread, OpenImage
from moderation.models import Community, Erasure
from moderation.queries.erasures import without_erased
from moderation.wake import wake_scoring

# Posts and comments in one transaction. SQLite has one writer, and a moderator may be waiting.
BATCH = 1000


@dataclass
class Stored:
    thread_ids: list[int] = field(default_factory=list)
    new_threads: int = 0
    new_comments: int = 0
    updated_comments: int = 0
    unchanged_comments: int = 0
    erased_comments: int = 0
    stored_images: int = 0
    wanted_images: int = 0
    problems: list[str] = field(default_factory=list)

    @property
    def comments(self) -> int:
        return self.new_comments + self.updated_comments + self.unchanged_comments + self.erased_comments


def store_threads(
    threads: Iterable[shapes.Thread],
    *,
    community: Community | None = None,
    actor: User | None = None,
    origin: str = "the API",
    open_image: OpenImage | None = None,
    fetch_images: bool | None = None,
    examples: bool = False,
    live: bool = False,
    progress: Callable[[Stored], None] = lambda stored: None,
) -> Stored:
    """Adds what is new and updates what changed, so it is safe to run again after an interruption.

    Without `community`, each thread goes to the one it names. The caller checks who may create one.
    `live` is for comments that someone is waiting to see scored.
    """
    stored = Stored()
    audited: set[int] = set()
    disordered: set[int] = set()
    for parts in batches(parts_of(threads, community, actor, stored)):
        for part in (parts := unerased(parts, stored)):
            gather_images(
                part, open_image, part.community.fetch_images if fetch_images is None else fetch_images
            )
        with transaction.atomic():
            # Again, under the lock, since an erasure may have come while the images were being read.
            locked_rows(parts)
            parts = unerased(parts, stored)
            write(parts, examples, live)
            disordered |= {
                one.row.pk for one in parts if one.row.source != OWN_SOURCE and comes_too_late(one)
            }
            for part in parts:
                # A connected site posts every comment; its log would hold nothing else.
                changed = part.is_new or (not live and (part.post_changed or part.added or part.updated))
                if changed and part.community.pk not in audited:
                    audited.add(part.community.pk)
                    record(
                        actor,
                        part.community,
                        "threads.imported",
                        f"Imported from {origin}",
                        thread=part.row.pk,
                    )
        tally(parts, stored)
        progress(stored)
    for thread_id in disordered:
        with transaction.atomic():
            restore_order(thread_id)
            wake_scoring()
    return stored


def parts_of(
    threads: Iterable[shapes.Thread], community: Community | None, actor: User | None, stored: Stored
) -> Iterator[Part]:
    named: dict[str, Community] = {}
    source = ""
    for given in threads:
        thread = ImportedThread.of(given)
        identify(thread)
        stored.problems += cut_loops(thread)
        name = thread.community or DEFAULT_NAME
        home = community or named.get(name) or named.setdefault(name, ensure_community(name, actor))
        source = thread.source = source if thread.continued else table_source(thread, home)
        for start in range(0, len(thread.comments) or 1, BATCH):
            later = {"continued": True, "images": [], "labels": None} if start or thread.continued else {}
            yield Part(
                thread.model_copy(update={"comments": thread.comments[start : start + BATCH], **later}), home
            )


def batches(parts: Iterator[Part]) -> Iterator[list[Part]]:
    """No thread is in a batch twice, so that its later part sees the earlier as stored."""
    batch: dict[tuple[int, str, str], Part] = {}
    size = 0
    for part in parts:
        if part.key in batch or (batch and size + len(part.thread.comments) >= BATCH):
            yield list(batch.values())
            batch, size = {}, 0
        batch[part.key] = part
        size += 1 + len(part.thread.comments)
    if batch:
        yield list(batch.values())


def unerased(parts: list[Part], stored: Stored) -> list[Part]:
    if not Erasure.objects.filter(community__in={part.community.pk for part in parts}).exists():
        return parts
    kept = []
    for part in parts:
        if thread := without_erased(part.community, part.thread.source, part.thread):
            part.thread = ImportedThread.of(thread)
            kept.append(part)
        else:
            stored.erased_comments += len(part.thread.comments)
            if not part.thread.continued:
                stored.problems.append(f"Thread {part.thread.id} was erased here, so it was left out.")
    return kept


def tally(parts: list[Part], stored: Stored) -> None:
    for part in parts:
        if not part.thread.continued:
            stored.thread_ids.append(part.row.pk)
            stored.new_threads += part.is_new
        stored.new_comments += len(part.added)
        stored.updated_comments += len(part.updated)
        stored.unchanged_comments += len(part.thread.comments) - len(part.added) - len(part.updated)
        arrivals = [part.arrivals[name] for name in part.thread.references()]
        stored.stored_images += sum(bool(arrival.image) for arrival in arrivals)
        stored.wanted_images += sum(arrival.wanted for arrival in arrivals)
