"""In what order to score comments, so that each finds its parent's state ready."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Length

from ml import conversation
from ml.tree import reply_tree
from moderation.models import Attachment, Comment, CommentState, Job, Thread
from moderation.queries.workers import waiting_comments

# Work is weighed in characters of text.
COMMENT_WEIGHT = 60
IMAGE_WEIGHT = 6000
ALONE = 10**9


class Step(NamedTuple):
    pk: int
    thread_id: int
    revision: int
    parent: int | None
    weight: int


class Row(NamedTuple):
    position: int
    pk: int
    thread_id: int
    revision: int
    external_id: str
    parent_external_id: str
    length: int
    # It has a state, or has failed and never will: either way its replies need not wait.
    settled: bool


def end_of_backlog(newest: bool, most: int) -> QuerySet[Comment]:
    """The newest end is the latest threads that fit in `most` comments, if any does."""
    latest = waiting_comments().order_by("-thread_id").values_list("thread_id", flat=True)
    beyond = latest[most:].first() if newest else None
    if beyond and latest.filter(thread__gt=beyond).exists():
        return waiting_comments().filter(thread__gt=beyond)
    return waiting_comments()


def plan(wanted: QuerySet[Comment], model: str, most: int) -> Iterator[list[Step]]:
    """For each thread of the first `most` comments: those, each after any ancestors that lack a state."""
    by_thread = defaultdict(list)
    for row in rows_of(wanted.order_by("thread_id", "position"), model, most):
        by_thread[row.thread_id].append(row)
    flat = set(Thread.objects.filter(pk__in=by_thread, flat=True).values_list("pk", flat=True))
    attached = Attachment.objects.filter(thread__in=by_thread, image__isnull=False)
    images: Counter[tuple[int, int | None]] = Counter(attached.values_list("thread_id", "comment_id"))
    suspects = set(
        Job.objects.filter(claimed_by="", kind=Job.Kind.SCORE, deaths__gt=0).values_list("comment", flat=True)
    )

    for thread_id, targets in by_thread.items():
        steps = []
        for row, parent in parents_first(targets, thread_id in flat, model):
            pictures = images[thread_id, row.pk] + images.pop((thread_id, None), 0)
            weight = ALONE if row.pk in suspects else COMMENT_WEIGHT + row.length + IMAGE_WEIGHT * pictures
            steps.append(Step(row.pk, thread_id, row.revision, parent, weight))
        yield steps


def rows_of(comments: QuerySet[Comment], model: str, most: int | None = None) -> list[Row]:
    state = CommentState.objects.filter(comment=OuterRef("pk"), model=model, revision=OuterRef("revision"))
    settled = Q(scoring=Comment.Scoring.FAILED) | Q(Exists(state), scoring=Comment.Scoring.SCORED)
    rows = comments.annotate(length=Length("text"), settled=settled).values_list(*Row._fields)
    return [Row(*row) for row in rows[:most]]


def parents_of(rows: list[Row] | list[Comment], flat: bool) -> QuerySet[Comment]:
    """Those that are not among the rows already. All the rows are of one thread."""
    named = {row.parent_external_id for row in rows} - {"", *(row.external_id for row in rows)}
    before = {row.position - 1 for row in rows if flat and not row.parent_external_id}
    before -= {-1, *(row.position for row in rows)}
    if not (named or before):
        return Comment.objects.none()
    comments = Comment.objects.filter(thread=rows[0].thread_id)
    return comments.filter(external_id__in=named) | comments.filter(position__in=before)


def parents_first(targets: list[Row], flat: bool, model: str) -> Iterator[tuple[Row, int | None]]:
    elsewhere = parents_of(targets, flat)
    parents = [] if elsewhere.query.is_empty() else rows_of(elsewhere, model)
    if all(parent.settled for parent in parents):
        rows = sorted(targets + parents)
    else:
        # One query for the whole outline, where climbing a deep chain would take one a level.
        rows = sorted(rows_of(Comment.objects.filter(thread=targets[0].thread_id), model))
    outline = [
        conversation.Comment(text="", id=row.external_id, parent_id=row.parent_external_id) for row in rows
    ]
    above = reply_tree(conversation.Thread(comments=outline, flat=flat)).parents

    wanted = {row.pk for row in targets}
    placed = {index for index, row in enumerate(rows) if row.settled}
    for start in (index for index, row in enumerate(rows) if row.pk in wanted):
        chain = []
        node: int | None = start
        while node is not None and node not in placed:
            chain.append(node)
            placed.add(node)
            node = above[node]
        for index in reversed(chain):
            parent = above[index]
            yield rows[index], None if parent is None else rows[parent].pk
