"""The part of a thread that the models need in order to score a few of its comments."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Q

from ml import conversation
from ml.text.quotes import QUOTED_LINE, comparable
from moderation.models import Attachment, Comment, Thread
from moderation.queries.conversations import References, references, shaped
from moderation.queries.scoring_plan import Step, parents_of

# Looking further back would make one comment's cost grow with its thread.
QUOTATION_REACH = 2000


@dataclass(frozen=True)
class Excerpt:
    thread: Thread
    comments: list[Comment]  # the ones to score
    context: list[Comment]

    def conversation(self, images: References) -> conversation.Thread:
        rows = sorted(self.comments + self.context, key=lambda row: row.position)
        thread = shaped(self.thread, rows, images)
        failed = {row.external_id for row in self.context if row.scoring == Comment.Scoring.FAILED}
        for comment in thread.comments:
            if comment.id in failed:  # What broke the models once must not take its replies with it.
                comment.text, comment.images, comment.deleted = "", [], True
        return thread

    def known(self, model: str) -> dict[str, bytes]:
        rows: dict[str, Thread | Comment] = {
            "": self.thread,
            **{row.external_id: row for row in self.context},
        }
        return {name: state for name, row in rows.items() if (state := state_of(row, model)) is not None}


def images_in(parts: list[Excerpt]) -> References:
    rows = [row.pk for part in parts for row in part.comments + part.context]
    attachments = Attachment.objects.filter(thread__in=[part.thread.pk for part in parts])
    return references(attachments.filter(Q(comment=None) | Q(comment__in=rows)), "stored")


def state_of(row: Thread | Comment, model: str) -> bytes | None:
    state = getattr(row, "state", None)
    return bytes(state.value) if state and (state.model, state.revision) == (model, row.revision) else None


def ready(steps: list[Step], model: str) -> list[tuple[Comment, Comment | None]]:
    """Each with its parent, if that is settled already.

    Leaves out what was scored or edited since it was planned, and replies to what is not ready.
    """
    named = {pk for step in steps for pk in (step.pk, step.parent) if pk}
    rows = Comment.objects.select_related("state").in_bulk(named)
    settled: dict[int | None, Comment] = {pk: row for pk, row in rows.items() if is_settled(row, model)}
    chosen: dict[int, tuple[Comment, Comment | None]] = {}
    for step in steps:
        if step.pk in settled or step.pk not in rows or rows[step.pk].revision != step.revision:
            continue
        if not step.parent or step.parent in settled or step.parent in chosen:
            chosen[step.pk] = rows[step.pk], settled.get(step.parent)
    return list(chosen.values())


def excerpts(steps: list[Step], model: str) -> list[Excerpt]:
    chosen: dict[int, list[Comment]] = defaultdict(list)
    context: dict[int, set[Comment]] = defaultdict(set)
    for row, parent in ready(steps, model):
        chosen[row.thread_id].append(row)
        if parent:
            context[row.thread_id].add(parent)
    threads = Thread.objects.select_related("state", "community").filter(pk__in=chosen).order_by("pk")
    return [excerpt(one, chosen[one.pk], list(context[one.pk])) for one in threads]


def is_settled(row: Comment, model: str) -> bool:
    if row.scoring == Comment.Scoring.SCORED:
        return state_of(row, model) is not None
    return row.scoring == Comment.Scoring.FAILED


def with_ancestors(comment: Comment, most: int) -> Excerpt:
    chain = [comment]
    while len(chain) <= most and (
        parent := parents_of(chain, comment.thread.flat).select_related("state").first()
    ):
        chain.append(parent)
    return excerpt(comment.thread, [comment], chain[1:])


def excerpt(thread: Thread, comments: list[Comment], context: list[Comment]) -> Excerpt:
    sources = quoted_comments(thread, comments + context) - {row.pk for row in comments + context}
    quoted = Comment.objects.filter(pk__in=sources).select_related("state") if sources else []
    return Excerpt(thread, comments, [*context, *quoted])


def quoted_comments(thread: Thread, comments: list[Comment]) -> set[int]:
    """The nearest earlier comment that says each quoted line."""
    post = comparable(f"{thread.title} {thread.text}")
    quoted = {(row.position, comparable(line)) for row in comments for line in QUOTED_LINE.findall(row.text)}
    sought = {(position, line) for position, line in quoted if line not in post}
    if not sought:
        return set()
    last = max(sought)[0]
    earlier = thread.comments.filter(position__range=(min(sought)[0] - QUOTATION_REACH, last - 1))
    sources = set()
    for pk, position, text in earlier.order_by("-position").values_list("pk", "position", "text")[
        : 2 * QUOTATION_REACH
    ]:
        said = comparable(text)
        if found := {(quoting, line) for quoting, line in sought if quoting > position and line in said}:
            sources.add(pk)
            if not (sought := sought - found):
                break
    return sources
