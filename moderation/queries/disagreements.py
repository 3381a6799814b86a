from collections import defaultdict
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Q

from moderation.models import Community, Consensus, Label
from moderation.queries.label_sheets import Row, rows_for
from moderation.queries.questions import QUESTIONS

SHOWN = 20
MOST_COUNTED = 1000


@dataclass(frozen=True)
class Disagreement:
    item: Consensus
    rows: list[Row]


def count_disagreements(community: Community) -> int:
    return community.consensuses.filter(disputed=True)[:MOST_COUNTED].count()


def disagreements(community: Community, user: User) -> list[Disagreement]:
    """The oldest, so that the page holds still as they are settled."""
    disputed = community.consensuses.filter(disputed=True).select_related("thread", "comment")
    items = list(disputed.order_by("at")[:SHOWN])
    comments = Q(comment__in=[item.comment_id for item in items if item.comment_id])
    threads = Q(thread__in=[item.thread_id for item in items if not item.comment_id], comment=None)
    labels = defaultdict(list)
    for label in (
        Label.objects.filter(comments | threads, outdated=False).select_related("user").order_by("at")
    ):
        labels[label.thread_id, label.comment_id].append(label)
    found = []
    for item in items:
        rows = rows_for(QUESTIONS.values(), labels[item.thread_id, item.comment_id], user, {})
        found.append(Disagreement(item, [row for row in rows if row.disputed]))
    return found
