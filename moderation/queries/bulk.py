"""The comments that a bulk decision would cover."""

import re

from django.db.models import Q, QuerySet

from moderation.models import CaseItem, Comment
from moderation.queries.queue import OPEN_STATES
from moderation.queries.scoped import latest_comments_in
from moderation.queries.search import matching

CANDIDATES = 1500
LIKENESS = 0.7


def undecided(comments: QuerySet[Comment]) -> QuerySet[Comment]:
    return comments.filter(Q(item__isnull=True) | Q(item__state__in=OPEN_STATES), deleted=False)


def by_same_author(comment: Comment) -> QuerySet[Comment]:
    if not comment.author:
        return Comment.objects.none()
    return undecided(latest_comments_in([comment.thread.community_id]).filter(author=comment.author))


def vocabulary(text: str) -> set[str]:
    """Copies of one advertisement differ in their numbers, case and punctuation."""
    return set(re.findall(r"[^\s\d!-/:-@\[-`{-~]+", text.casefold())) or {text}


def near_identical(comment: Comment) -> QuerySet[Comment]:
    """Looks among the comments that wait for the same reason, and those that share its longest words."""
    words, community = vocabulary(comment.text), comment.thread.community_id
    longest = sorted(filter(str.isalpha, words), key=lambda word: (-len(word), word))[:2]
    candidates = {comment.pk}
    if longest:
        sharing = latest_comments_in([community]).filter(matching(" ".join(longest)))
        candidates.update(undecided(sharing).values_list("pk", flat=True)[:CANDIDATES])
    if (item := getattr(comment, "item", None)) and item.reasons:
        alike = CaseItem.objects.filter(state__in=OPEN_STATES, community=community, reasons=item.reasons)
        candidates.update(alike.order_by("-queued_at").values_list("pk", flat=True)[:CANDIDATES])

    def is_alike(text: str) -> bool:
        others = vocabulary(text)
        return len(words & others) >= LIKENESS * len(words | others)

    texts = Comment.objects.filter(pk__in=candidates).values_list("pk", "text")
    copies = [pk for pk, text in texts if pk == comment.pk or (text and is_alike(text))]
    return undecided(Comment.objects.filter(pk__in=copies)).order_by("-pk")
