"""What stands beside the comment under the cursor: its author's record, its scores and its past."""

from collections import Counter
from dataclasses import dataclass

from ml.conversation import REASONS, TARGETS
from moderation.models import AuthorNote, Comment, CommentScore
from moderation.queries.cards import Card
from moderation.queries.outline import Outline
from moderation.queries.reasons import HARM_NAMES, NAMES
from moderation.queries.scoped import latest_comments_in

COMMENTS_COUNTED = 200
BRANCH_ABOVE = 30
BRANCH_BELOW = 10
CONTEXT_PARTS = {"post": "the post", "image": "the image", "chain": "the reply chain"}


@dataclass(frozen=True)
class AuthorRecord:
    comments: int
    states: dict[str, int]
    latest: list[Comment]
    notes: list[AuthorNote]

    @property
    def is_partial(self) -> bool:
        return self.comments == COMMENTS_COUNTED


def author_record(comment: Comment) -> AuthorRecord | None:
    if not comment.author:
        return None
    community = comment.thread.community_id
    others = latest_comments_in([community]).filter(author=comment.author).exclude(pk=comment.pk)
    states = dict(others.values_list("pk", "item__state")[:COMMENTS_COUNTED])
    removed_first = sorted(states, key=lambda pk: states[pk] != "removed")[:3]
    latest = Comment.objects.filter(pk__in=removed_first).select_related("item__decision").order_by("-pk")
    notes = AuthorNote.objects.filter(community=community, author=comment.author).select_related("written_by")
    counts = dict(Counter(filter(None, states.values())))
    return AuthorRecord(len(states), counts, list(latest), list(notes.order_by("-pk")[:2]))


@dataclass(frozen=True)
class Evidence:
    name: str
    chance: float
    words: list[str] | None
    # How much the post, its image and the reply chain each weighed in a topic flag.
    shares: dict[str, float]


def evidence(card: Card) -> list[Evidence]:
    contexts = (card.score and card.score.context) or {}
    found = []
    for name, chance in card.flags.items():
        spans = card.words[name]
        words = None if spans is None else [card.comment.text[start:end] for start, end, _ in spans]
        shares = contexts.get(name, {})
        named = {label: shares[part] for part, label in CONTEXT_PARTS.items() if shares.get(part)}
        found.append(Evidence(name, chance, words, named))
    return found


def score_groups(score: CommentScore) -> dict[str, list[tuple[str, float | None]]]:
    levels = enumerate(score.harm_levels or [None] * len(HARM_NAMES))
    return {
        "Derails the thread": [(NAMES[name], getattr(score, name)) for name in REASONS],
        "Harm level": [(f"{level} {HARM_NAMES[level]}", chance) for level, chance in levels],
        "Targets": [(NAMES[name], (score.targets or {}).get(name)) for name in TARGETS],
    }


@dataclass(frozen=True)
class Branch:
    steps: list[tuple[str, dict[str, float] | None]]
    # Places along the branch, counted from 1: of the first step, and of the comment asked about.
    first: int
    here: int


def branch_through(comment: Comment, outline: Outline) -> Branch:
    """The comment's ancestors, itself, and its longest line of replies."""
    above = outline.ancestors(comment.pk, BRANCH_ABOVE)
    keys = [*above[::-1], comment.pk, *outline.longest_line_below(comment.pk, BRANCH_BELOW)]
    rows = Comment.objects.filter(pk__in=keys).values_list("pk", "author", "score__forecast")
    steps = {pk: (author or "an unknown author", forecast) for pk, author, forecast in rows}
    here = outline.depths[comment.pk] + 1
    return Branch([steps[pk] for pk in keys], here - len(above), here)
