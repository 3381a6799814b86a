"""What several resources give back. An `id` is the platform's own, and a `key` is ours."""

from collections.abc import Mapping
from datetime import datetime
from functools import cache
from typing import Any, Literal, Self

from django.urls import reverse
from pydantic import Field

from ml.conversation import CommentScores, Shape
from moderation.models import Comment, Decision
from moderation.queries.decisions import stamp
from moderation.queries.scores import STATUSES, Status, score_fields

Action = Literal["keep", "remove", "escalate"]
State = Literal["waiting", "escalated", "kept", "removed"]
IN_ORDER = ("position", "pk")
# What `CommentDetail.of` reads.
COMMENTS = Comment.objects.select_related(
    "thread__community", "score", "failure", "item__decision__by"
).defer("thread__text")


class Link(Shape):
    id: str = Field(description="The platform's id.")
    key: int = Field(description="Checkrail's number, used in addresses.")
    api_url: str


@cache
def path_before_key(name: str) -> str:
    """Reversing anew for each row is a quarter of a long list's time."""
    return reverse(name, args=[0]).removesuffix("0/")


def link(root: str, name: str, key: int) -> dict[str, Any]:
    return {"key": key, "api_url": root + f"{path_before_key(name)}{key}/"}


class ScoredComment(CommentScores, Link):
    """A comment's scores as `checkrail score` prints them, under its community's thresholds."""

    status: Status

    @classmethod
    def of(cls, comment: Comment, thresholds: Mapping[str, float], root: str, **more: object) -> Self:
        scores = score_fields(comment, thresholds)
        own = {"status": STATUSES[comment.scoring], **link(root, "api_comment", comment.pk)}
        return cls.model_validate(scores | own | more)


class DecisionDetail(Shape):
    key: int
    api_url: str
    comment: Link
    thread_id: str
    community: str
    action: Action
    rule: int | None
    rule_title: str
    note: str
    by: str = Field(description="A moderator's username, or `token:` and a token's name.")
    at: datetime
    standing: bool = Field(description="False once undone, replaced, or outdated by an edit.")
    undone_at: datetime | None

    @classmethod
    def of(cls, decision: Decision, comment: Comment, root: str) -> Self:
        copied = ("rule_title", "note", "at", "standing", "undone_at")
        return cls.model_validate(
            {
                **link(root, "api_decision", decision.pk),
                **{name: getattr(decision, name) for name in copied},
                "comment": {"id": comment.external_id, **link(root, "api_comment", comment.pk)},
                "thread_id": comment.thread.external_id,
                "community": comment.thread.community.name,
                "action": str(decision.verdict),
                "rule": decision.rule_number,
                "by": decision.by.username,
            }
        )


class CommentDetail(ScoredComment):
    """A comment with its scores and its place in the queue."""

    thread: Link
    community: str
    parent_id: str | None
    author: str
    text: str
    deleted: bool
    created_at: datetime | None
    edited_at: datetime | None
    failure: str | None = Field(description="Why `status` is `failed`.")
    queue_state: State | None = Field(description="Null where it is neither queued nor decided.")
    reasons: list[str] = Field(description="Why it was queued, worst first.")
    severity: int | None = Field(description="The queue is worked from the highest down.")
    decision: DecisionDetail | None = Field(description="The one that stands.")
    stamp: str = Field(
        description="Send it with a decision, which is then refused if the comment has changed."
    )

    @classmethod
    def of(cls, comment: Comment, thresholds: Mapping[str, float], root: str, **more: object) -> Self:
        thread, item, failure = (
            comment.thread,
            getattr(comment, "item", None),
            getattr(comment, "failure", None),
        )
        decision = item.decision if item else None
        copied = ("author", "text", "deleted", "created_at", "edited_at")
        return super().of(
            comment,
            thresholds,
            root,
            **{name: getattr(comment, name) for name in copied},
            thread={"id": thread.external_id, **link(root, "api_thread", thread.pk)},
            community=thread.community.name,
            parent_id=comment.parent_external_id or None,
            failure=failure.reason if failure and comment.scoring == Comment.Scoring.FAILED else None,
            queue_state=item and item.state,
            reasons=item.reason_list if item else [],
            severity=item and item.severity,
            decision=decision and DecisionDetail.of(decision, comment, root),
            stamp=stamp(comment, decision),
            **more,
        )
