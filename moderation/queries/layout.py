"""Which comments of a thread are on screen, and how they stand to each other."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from moderation.models import CaseItem, Comment, Thread
from moderation.queries.cards import Card, cards_for
from moderation.queries.outline import Outline, outline_of

DEEPEST_INDENT = 6
ANCESTORS = 5
ANCESTORS_WHEN_FLAT = 3
UNFOLDED_AT_ONCE = 30


@dataclass(frozen=True)
class Row:
    card: Card
    depth: int
    indent: int
    # Quoted above the comment wherever the indentation does not make it plain.
    parent: Comment | None
    is_orphan: bool
    is_fold = False

    @property
    def is_deep(self) -> bool:
        return self.depth > DEEPEST_INDENT


@dataclass(frozen=True)
class Fold:
    first: int
    last: int
    count: int
    indent: int
    flagged: int
    is_fold = True


def with_ancestors(outline: Outline, keys: Collection[int]) -> set[int]:
    most = ANCESTORS_WHEN_FLAT if outline.flat else ANCESTORS
    return {*keys, *(ancestor for pk in keys for ancestor in outline.ancestors(pk, most))}


def lay_out(
    thread: Thread, outline: Outline, stretch: Sequence[int], shown: Collection[int]
) -> list[Row | Fold]:
    """A row for each comment shown, and a fold for each run of the others in the stretch."""
    cards = cards_for(thread, shown)
    parents = {pk: card.comment for pk, card in cards.items()}
    parents |= Comment.objects.in_bulk({outline.parents[pk] for pk in cards} - {None, *cards})
    flagged = set(CaseItem.objects.filter(case=thread.pk).values_list("pk", flat=True))

    def indent(pk: int) -> int:
        return 0 if outline.flat else min(outline.depths[pk], DEEPEST_INDENT)

    rows: list[Row | Fold] = []
    above = None
    for is_shown, group in groupby(stretch, cards.__contains__):
        run = list(group)
        if not is_shown:
            shallowest = min(run, key=outline.depths.__getitem__)
            rows.append(Fold(run[0], run[-1], len(run), indent(shallowest), len(flagged.intersection(run))))
            continue
        for pk in run:
            card, parent = cards[pk], outline.parents[pk]
            unclear = card.item or above is None or outline.flat or outline.depths[pk] >= DEEPEST_INDENT
            quoted = parents.get(parent) if parent and parent != above and unclear else None
            is_orphan = parent is None and bool(card.comment.parent_external_id)
            rows.append(Row(card, 0 if outline.flat else outline.depths[pk], indent(pk), quoted, is_orphan))
            above = pk
    return rows


def unfold(thread: Thread, first: int, last: int) -> list[Row | Fold]:
    outline = outline_of(thread)
    if first not in outline.parents or last not in outline.parents:
        return []
    stretch = outline.order[outline.order.index(first) : outline.order.index(last) + 1]
    return lay_out(thread, outline, stretch, stretch[:UNFOLDED_AT_ONCE])
