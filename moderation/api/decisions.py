from datetime import UTC, datetime

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from pydantic import AwareDatetime, ConfigDict, Field
from rest_framework.request import Request
from rest_framework.response import Response

from ml.conversation import Shape, Text
from moderation import access
from moderation.actions.decisions import NOTE_LENGTH, decide, undo
from moderation.api.base import CommunityPaging, Endpoint, reply
from moderation.api.errors import Conflict, Invalid
from moderation.api.paging import Page, Paging, page_of
from moderation.api.shapes import Action, DecisionDetail
from moderation.models import Decision, Role

DECISIONS = Decision.objects.select_related("by", "comment__thread__community").defer(
    "comment__text", "comment__thread__text"
)


class NewDecision(Shape):
    # A misspelt `stamp` or `rule` must not pass unnoticed.
    model_config = ConfigDict(extra="forbid")

    action: Action
    rule: int | None = Field(None, description="The number of the community's rule; only with `remove`.")
    note: Text = Field("", max_length=NOTE_LENGTH)
    stamp: Text = Field("", description="As read from the comment. Without it, the present text is decided.")


class DecisionFilter(CommunityPaging):
    since: AwareDatetime | None = Field(
        None,
        ge=datetime(1970, 1, 1, tzinfo=UTC),
        le=datetime(9000, 1, 1, tzinfo=UTC),
        description="Only those made at or after this time.",
    )


class DecisionPage(Page):
    results: list[DecisionDetail]


class DecisionEndpoint(Endpoint):
    def one(self, decision: Decision, created: bool = False) -> Response:
        return reply(DecisionDetail.of(decision, decision.comment, self.root), created)

    def page(self, decisions: QuerySet[Decision], paging: Paging) -> Response:
        rows, next_page = page_of(self.request, decisions, DECISIONS, paging, ["-pk"])
        root = self.root
        return reply(
            DecisionPage(next=next_page, results=[DecisionDetail.of(row, row.comment, root) for row in rows])
        )


class CommentDecisions(DecisionEndpoint):
    @extend_schema("decide", request=NewDecision, responses={200: DecisionDetail, 201: DecisionDetail})
    def post(self, request: Request, key: int) -> Response:
        """Keep, remove or escalate a comment

        The first decision stands, and another gets 409. Only an escalation gives way without an undo.
        """
        comment, posted = access.comment(self.actor, key, Role.MODERATOR), self.body(NewDecision)
        rule = None
        if posted.rule is not None:
            rule = comment.thread.community.rules.filter(number=posted.rule).first()
            if rule is None:
                raise Invalid(("rule", "This community has no rule with that number."))
        try:
            seen = {comment.pk: posted.stamp} if posted.stamp else None
            outcome = decide(self.actor, [comment], posted.action, rule, posted.note, seen)
        except ValueError as error:
            raise Invalid(("", str(error))) from None
        if outcome.made:
            return self.one(outcome.made[0], created=True)
        standing = outcome.refused[0].standing if outcome.refused else None
        if standing is None:
            raise Conflict("The comment has changed since it was read. Read it again.")
        if (standing.by, standing.verdict, standing.rule_number) == (self.actor, posted.action, posted.rule):
            return self.one(standing)
        raise Conflict(f"{standing} by {standing.by.username} already (decision {standing.pk}).")

    @extend_schema("list_comment_decisions", parameters=[Paging], responses=DecisionPage)
    def get(self, request: Request, key: int) -> Response:
        """List a comment's decisions"""
        return self.page(DECISIONS.filter(comment=access.comment(self.actor, key)), self.query(Paging))


class Decisions(DecisionEndpoint):
    @extend_schema("list_decisions", parameters=[DecisionFilter], responses=DecisionPage)
    def get(self, request: Request) -> Response:
        """List decisions

        The latest first, with those that no longer stand.
        """
        wanted = self.query(DecisionFilter)
        decisions = DECISIONS.filter(community__in=self.communities(wanted.community))
        return self.page(decisions.filter(at__gte=wanted.since) if wanted.since else decisions, wanted)


class OneDecision(DecisionEndpoint):
    @extend_schema("get_decision", responses=DecisionDetail)
    def get(self, request: Request, key: int) -> Response:
        """Read a decision"""
        return self.one(access.owned(self.actor, DECISIONS, key))


class Undo(DecisionEndpoint):
    @extend_schema("undo_decision", request=None, responses=DecisionDetail)
    def post(self, request: Request, key: int) -> Response:
        """Undo a decision

        A flagged comment goes back to the queue.
        """
        undo(self.actor, [access.owned(self.actor, DECISIONS, key, Role.MODERATOR)])
        decision = access.owned(self.actor, DECISIONS, key)
        if decision.undone_at is None:
            raise Conflict("An edit or a later decision has already taken this one's place.")
        return self.one(decision)
