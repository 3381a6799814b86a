"""The queue under a set of filters: which cases it lists, and which comments in each."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet

from moderation.models import Case, CaseItem, Comment, Thread
from moderation.queries.scoped import latest_comments_in
from moderation.queries.search import matching

CASES_AT_ONCE = 20
# A few crowded threads can fill a round, and the next round looks past them.
ENOUGH_CASES = 5
ROWS_A_ROUND = 100
ROUNDS = 8
THREADS_A_PAGE = 50
WORST_FIRST = ("-severity", "queued_at", "pk")
OPEN_STATES = (CaseItem.State.WAITING, CaseItem.State.ESCALATED)


@dataclass(frozen=True)
class Filters:
    communities: Collection[int]
    state: str = CaseItem.State.WAITING
    reason: str = ""
    harm: int | None = None
    target: str = ""
    author: str = ""
    q: str = ""

    def matches(
        self, thread: int | None = None, without: Collection[int] = ()
    ) -> QuerySet[Any, tuple[int, int]]:
        """Pairs of comment and thread, in the order to work through them."""
        if self.state == "all" and (self.q or self.author) and not self._of_items():
            comments = latest_comments_in(self.communities).filter(self._of_comments(""))
            comments = comments.filter(Q(thread=thread) if thread else Q()).exclude(thread__in=without)
            return comments.values_list("pk", "thread")
        items = self.items().filter(Q(case=thread) if thread else Q()).exclude(case__in=without)
        if self.state in OPEN_STATES:
            return items.order_by(*WORST_FIRST).values_list("pk", "case")
        return items.order_by("-pk" if self.state == "all" else "-decision_id").values_list("pk", "case")

    def items(self) -> QuerySet[CaseItem]:
        items = CaseItem.objects.filter(self._of_items(), self._of_comments("comment__"))
        items = items.filter(community__in=self.communities)
        return items if self.state == "all" else items.filter(state=self.state)

    def _of_items(self) -> Q:
        given = {"reasons__contains": self.reason, "targets__contains": self.target, "harm": self.harm}
        return Q(**{name: value for name, value in given.items() if value not in ("", None)})

    def _of_comments(self, via: str) -> Q:
        by_author = Q(pk__in=Comment.objects.filter(author=self.author).values("pk")) if self.author else Q()
        return matching(self.q, via) & by_author


@dataclass(frozen=True)
class Listing:
    """Each case is listed by its first comment under the filters."""

    comments: list[Comment]
    has_more: bool


def listing(filters: Filters, without: Collection[int] = ()) -> Listing:
    firsts: dict[int, int] = {}
    for _ in range(ROUNDS):
        rows = list(filters.matches(without=[*without, *firsts])[:ROWS_A_ROUND])
        for comment, thread in rows:
            firsts.setdefault(thread, comment)
        if len(rows) < ROWS_A_ROUND or len(firsts) >= ENOUGH_CASES:
            break
    keys = list(firsts.values())[:CASES_AT_ONCE]
    related = ("item", "thread__community", "thread__case__claimed_by")
    comments = Comment.objects.select_related(*related).defer("thread__text").in_bulk(keys)
    has_more = len(firsts) > CASES_AT_ONCE or len(rows) == ROWS_A_ROUND
    return Listing([comments[pk] for pk in keys if pk in comments], has_more)


def open_cases(communities: Collection[int]) -> dict[str, int]:
    waiting = Case.objects.filter(community__in=communities, waiting_since__isnull=False)
    escalated = CaseItem.objects.filter(state=CaseItem.State.ESCALATED, community__in=communities)
    return {"waiting": waiting.count(), **escalated.aggregate(escalated=Count("case", distinct=True))}


def arrivals(filters: Filters, since: datetime) -> int:
    return (
        filters.items().filter(queued_at__gt=since).count() if filters.state == CaseItem.State.WAITING else 0
    )


def latest_threads(communities: Collection[int], before: int | None) -> QuerySet[Thread]:
    threads = Thread.objects.filter(Q(pk__lt=before) if before else Q(), community__in=communities)
    page = threads.order_by("-pk").values("pk")[: THREADS_A_PAGE + 1]
    return Thread.objects.filter(pk__in=page).select_related("community", "case", "score").order_by("-pk")
