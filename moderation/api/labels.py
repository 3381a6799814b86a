from typing import Annotated, Any

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, ConfigDict, Field
from rest_framework.request import Request
from rest_framework.response import Response

from ml.conversation import Behaviour, CommentLabels, HarmLevel, Target, ThreadLabels
from moderation import access
from moderation.actions.labels import set_labels
from moderation.api.base import Endpoint, reply
from moderation.models import Comment, Consensus, Role, Thread
from moderation.queries.answers import comment_labels, thread_labels


class Changes(BaseModel):
    # A misspelt or mistyped label would otherwise train the models on something nobody meant.
    model_config = ConfigDict(extra="forbid", strict=True)


class CommentLabelChanges(Changes):
    """What is absent stays as it was, and null takes this token's answer back."""

    off_topic: bool | None = None
    new_topic: bool | None = None
    spam: bool | None = None
    toxic: bool | None = None
    harm: HarmLevel | Annotated[list[HarmLevel], Field(min_length=1)] | None = None
    targets: dict[Target, bool | None] = {}


class ThreadLabelChanges(Changes):
    """What is absent stays as it was, and null takes this token's answer back."""

    collaborative: bool | None = None
    behaviours: dict[Behaviour, bool | None] = {}


class LabelEndpoint(Endpoint):
    def change(self, item: Comment | Thread, shape: type[Changes]) -> None:
        given = self.body(shape).model_dump(exclude_unset=True)
        nested = given.pop("targets", {}) | given.pop("behaviours", {})
        answers = {name: answer for name, answer in (given | nested).items() if answer is not None}
        set_labels(self.actor, item, answers, withdraw=(given | nested).keys() - answers.keys())


def standing_answers(**item: object) -> dict[str, Any]:
    return Consensus.objects.filter(**item).values_list("answers", flat=True).first() or {}


class LabelsOfComment(LabelEndpoint):
    @extend_schema("get_comment_labels", responses=CommentLabels)
    def get(self, request: Request, key: int) -> Response:
        """Read a comment's labels

        The answers that stand, over everyone who labelled it.
        """
        return reply(comment_labels(standing_answers(comment=access.comment(self.actor, key))))

    @extend_schema("label_comment", request=CommentLabelChanges, responses=CommentLabels)
    def patch(self, request: Request, key: int) -> Response:
        """Label a comment

        A token's answers count as one moderator's.
        """
        self.change(access.comment(self.actor, key, Role.MODERATOR), CommentLabelChanges)
        return self.get(request, key)


class LabelsOfThread(LabelEndpoint):
    @extend_schema("get_thread_labels", responses=ThreadLabels)
    def get(self, request: Request, key: int) -> Response:
        """Read a thread's labels"""
        return reply(thread_labels(standing_answers(thread=access.thread(self.actor, key), comment=None)))

    @extend_schema("label_thread", request=ThreadLabelChanges, responses=ThreadLabels)
    def patch(self, request: Request, key: int) -> Response:
        """Label a thread"""
        self.change(access.thread(self.actor, key, Role.MODERATOR), ThreadLabelChanges)
        return self.get(request, key)
