from dataclasses import dataclass, field

from moderation.importers.shapes import ImportedThread
from moderation.models import Community, Image, Thread


@dataclass(frozen=True)
class Arrival:
    """What an image's reference led to."""

    reference: str
    image: Image | None = None
    problem: str = ""
    wanted: bool = False


@dataclass
class Part:
    """A thread, or some of a long one, on its way into the database."""

    thread: ImportedThread
    community: Community
    arrivals: dict[str, Arrival] = field(default_factory=dict)

    row: Thread = field(init=False)
    is_new: bool = False
    post_changed: bool = False
    # Each incoming comment's row by its id, and the rows by what became of them.
    pks: dict[str, int] = field(default_factory=dict)
    added: set[int] = field(default_factory=set)
    edited: set[int] = field(default_factory=set)
    updated: set[int] = field(default_factory=set)
    stale: set[int] = field(default_factory=set)

    @property
    def key(self) -> tuple[int, str, str]:
        return self.community.pk, self.thread.source, self.thread.id
