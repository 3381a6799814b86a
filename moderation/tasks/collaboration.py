"""Judges whole threads from their stored states, once none of their comments is waiting."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from ml.conversation import Thread, ThreadScores
from moderation.actions.scoring import score_again
from moderation.actions.thread_scores import save_thread_scores
from moderation.models import Comment, ThreadState
from moderation.queries.conversations import shaped
from moderation.queries.portions import threads_holding
from moderation.queries.scoring_input import Excerpt
from moderation.queries.workers import waiting_comments
from moderation.tasks.adapters import active_adapter
from moderation.tasks.heartbeat import watched
from moderation.tasks.scorer import loaded_scorer

log = logging.getLogger(__name__)

MOST_THREADS = 100
MOST_COMMENTS = 2000


class Due(NamedTuple):
    state: ThreadState
    thread: Thread
    known: dict[str, bytes]


def due_threads() -> QuerySet[ThreadState]:
    unfinished = Exists(waiting_comments().filter(thread=OuterRef("pk")))
    return ThreadState.objects.filter(~unfinished, due_at__lte=timezone.now()).order_by("due_at")


def judge_threads() -> bool:
    sizes = due_threads().values_list("pk", "thread__comment_count")[:MOST_THREADS]
    due = ThreadState.objects.filter(pk__in=threads_holding(MOST_COMMENTS, sizes))
    if not (states := due.select_related("thread__community").in_bulk()):
        return False
    scored = Comment.objects.filter(thread__in=states, scoring=Comment.Scoring.SCORED)
    rows = defaultdict(list)
    for row in scored.select_related("state").order_by("thread_id", "position"):
        rows[row.thread_id].append(row)

    by_community = defaultdict(list)
    for pk, state in states.items():
        known = Excerpt(state.thread, [], rows[pk]).known(loaded_scorer().version)
        if rows[pk] and len(known) <= len(rows[pk]):
            score_again(scored.filter(thread=pk))  # An earlier release's models read part of this thread.
        else:
            thread = shaped(state.thread, rows[pk], images={})  # The states hold what the images showed.
            by_community[state.thread.community_id].append(Due(state, thread, known))
    for group in by_community.values():
        save_thread_scores([(one.state, scores) for one, scores in zip(group, judge(group), strict=True)])
    return True


def judge(group: list[Due]) -> Sequence[ThreadScores | None]:
    try:
        adapter = active_adapter(group[0].state.thread.community_id)
        with watched():
            threads, known = [one.thread for one in group], [one.known for one in group]
            return loaded_scorer().score(threads, known=known, adapter=adapter)
    except Exception:
        if len(group) > 1:
            return [judge([one])[0] for one in group]
        log.exception("Thread %d could not be judged.", group[0].state.pk)
        return [None]
