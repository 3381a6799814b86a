"""Judges whole threads from their stored states, once none of their comments is waiting."""

import logging

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from ml.conversation import ThreadScores
from moderation.actions.scoring import score_again
from moderation.actions.thread_scores import save_thread_scores
from moderation.models import Comment, ThreadState
from moderation.queries.conversations import conversation
from moderation.queries.scoring_input import Excerpt
from moderation.queries.workers import waiting_comments
from moderation.tasks.adapters import active_adapter
from moderation.tasks.heartbeat import watched
from moderation.tasks.scorer import loaded_scorer

log = logging.getLogger(__name__)

AT_ONCE = 25


def due_threads() -> QuerySet[ThreadState]:
    unfinished = Exists(waiting_comments().filter(thread=OuterRef("pk")))
    return ThreadState.objects.filter(~unfinished, due_at__lte=timezone.now()).order_by("due_at")


def judge_threads() -> bool:
    due = list(due_threads().select_related("thread__community")[:AT_ONCE])
    results = []
    for state in due:
        scored = state.thread.comments.filter(scoring=Comment.Scoring.SCORED)
        rows = list(scored.select_related("state").order_by("position"))
        states = Excerpt(state.thread, [], rows).known(loaded_scorer().version)
        if len(states) <= len(rows) and rows:
            score_again(scored)  # An earlier release's models read part of this thread.
        else:
            results.append((state, judge(state, rows, states)))
    if results:
        save_thread_scores(results)
    return bool(due)


def judge(state: ThreadState, rows: list[Comment], states: dict[str, bytes]) -> ThreadScores | None:
    thread = conversation(state.thread, rows)
    try:
        with watched():
            return loaded_scorer().collaboration(thread, states, active_adapter(state.thread.community_id))
    except Exception:
        log.exception("Thread %d could not be judged.", state.pk)
        return None
