"""A community's labelled items, with as much of their threads as the models need."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import F

from ml import conversation as shapes
from ml.conversation import TOMBSTONES
from moderation.models import Comment, Community, Consensus, EarlierText, Thread
from moderation.models.label import Answers
from moderation.queries.answers import attach_labels
from moderation.queries.model_versions import labelled
from moderation.queries.scoring_input import excerpt, images_in, state_of
from moderation.queries.scoring_plan import parents_of

# Only comments that still lack a state need their ancestors read too.
MOST_ANCESTORS = 10
MOST_COMMENTS_OF_LABELLED_THREAD = 1000
# Held-out comments without labels that are scored anyway, to show which flags would change.
BYSTANDERS = 300


@dataclass(frozen=True)
class Lesson:
    thread_id: int
    conversation: shapes.Thread
    known: dict[str, bytes]
    # The comments to read: their ids in the conversation, with their primary keys.
    comments: dict[str, int]
    answers: dict[int | None, Answers]


def lessons(community: Community, use: Consensus.Use, model: str) -> Iterator[Lesson]:
    wanted: dict[int, dict[int | None, Answers]] = defaultdict(dict)
    for thread_id, comment_id, answers in labelled(community, use).values_list(
        "thread", "comment", "answers"
    ):
        wanted[thread_id][comment_id] = answers
    if use == Consensus.Use.HELD_OUT:
        others = Comment.objects.filter(
            thread__in=list(wanted), consensus=None, deleted=False, scoring=Comment.Scoring.SCORED
        )
        worst_first = others.order_by(F("item__severity").desc(nulls_last=True), "-pk")
        for thread_id, comment_id in worst_first.values_list("thread", "pk")[:BYSTANDERS]:
            wanted[thread_id][comment_id] = {}
    for thread in community.threads.filter(pk__in=list(wanted)).select_related("state").order_by("pk"):
        yield lesson(thread, wanted[thread.pk], model)


def lesson(thread: Thread, answers: dict[int | None, Answers], model: str) -> Lesson:
    readable = thread.comments.exclude(scoring=Comment.Scoring.FAILED)
    rows = list(readable.filter(pk__in=[pk for pk in answers if pk]))
    context = ancestors_needed(rows, thread.flat, model)
    if None in answers:
        whole = thread.comments.select_related("state").order_by("position")[
            :MOST_COMMENTS_OF_LABELLED_THREAD
        ]
        context |= {row.pk: row for row in whole}
    for row in rows:
        context.pop(row.pk, None)
        restore_if_deleted(row)

    part = excerpt(thread, rows, list(context.values()))
    conversation = part.conversation(images_in([part]))
    by_id: dict[str | None, Answers] = {row.external_id: answers[row.pk] for row in rows}
    attach_labels(conversation, by_id | {None: answers.get(None, {})})
    return Lesson(
        thread.pk, conversation, part.known(model), {row.external_id: row.pk for row in rows}, answers
    )


def ancestors_needed(rows: list[Comment], flat: bool, model: str) -> dict[int, Comment]:
    found: dict[int, Comment] = {}
    for _ in range(MOST_ANCESTORS):
        if not rows:
            break
        parents = [row for row in parents_of(rows, flat).select_related("state") if row.pk not in found]
        found |= {row.pk: row for row in parents}
        rows = [row for row in parents if state_of(row, model) is None]
    return found


def restore_if_deleted(row: Comment) -> None:
    """In memory only. The labels are about what it said before the platform took it down."""
    if row.text in TOMBSTONES or (row.deleted and not row.text):
        earlier = EarlierText.objects.filter(comment=row).exclude(text__in=["", *TOMBSTONES])
        row.text = earlier.order_by("-replaced_at").values_list("text", flat=True).first() or row.text
    row.deleted = False
