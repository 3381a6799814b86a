"""The shape of a thread without its texts, which is cheap even for a huge one."""

from functools import cached_property, lru_cache
from types import SimpleNamespace
from typing import NamedTuple, cast

from ml import conversation
from ml.tree import reply_tree
from moderation.models import Thread

LONG_THREAD = 1000


class Link(NamedTuple):
    id: str
    parent_id: str


class Outline:
    """Comments are named by their primary keys."""

    def __init__(self, thread: Thread) -> None:
        rows = list(
            thread.comments.order_by("position").values_list("pk", "external_id", "parent_external_id")
        )
        # The tree reads nothing but ids, and whole conversation objects would cost more than the page.
        links = SimpleNamespace(comments=[Link(own, parent) for _, own, parent in rows], flat=thread.flat)
        tree = reply_tree(cast(conversation.Thread, links))
        self.flat = thread.flat
        self.keys = [pk for pk, _, _ in rows]
        self.parents = {
            pk: None if parent is None else self.keys[parent]
            for pk, parent in zip(self.keys, tree.parents, strict=True)
        }
        self.depths = dict(zip(self.keys, tree.depths, strict=True))

    @cached_property
    def replies(self) -> dict[int | None, list[int]]:
        replies: dict[int | None, list[int]] = {}
        for pk, parent in self.parents.items():
            replies.setdefault(parent, []).append(pk)
        return replies

    @cached_property
    def order(self) -> list[int]:
        """Reading order: each comment, then its replies."""
        if self.flat:
            return self.keys
        order, stack = [], self.replies.get(None, [])[::-1]
        while stack:
            order.append(pk := stack.pop())
            stack += self.replies.get(pk, [])[::-1]
        return order

    def ancestors(self, pk: int, most: int) -> list[int]:
        """The nearest first."""
        found: list[int] = []
        while len(found) < most and (parent := self.parents[pk]) is not None:
            found.append(pk := parent)
        return found

    def longest_line_below(self, pk: int, most: int) -> list[int]:
        level = [pk]
        for _ in range(most):
            level, above = [reply for one in level for reply in self.replies.get(one, [])], level
            if not level:
                level = above
                break
        steps = self.depths[level[0]] - self.depths[pk]
        return [*self.ancestors(level[0], steps - 1)[::-1], level[0]] if steps else []


def outline_of(thread: Thread) -> Outline:
    """A long thread's is remembered until a comment comes or moves."""
    if thread.comment_count < LONG_THREAD:
        return Outline(thread)
    return _remembered(thread, thread.imported_at, thread.comment_count, thread.rearrangements)


@lru_cache(maxsize=4)
def _remembered(thread: Thread, *fingerprint: object) -> Outline:
    return Outline(thread)
