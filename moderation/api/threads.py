from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from ml import conversation
from ml.conversation import Behaviour, Probability, Text
from moderation import access
from moderation.actions.communities import ensure_community
from moderation.api.base import CommunityPaging, Endpoint, reply
from moderation.api.errors import Invalid
from moderation.api.limits import FormBody, JsonBody
from moderation.api.paging import Page, Paging, page_of
from moderation.api.posting import ImageForm, checked_thread, posted_record, store_posted
from moderation.api.shapes import IN_ORDER, Link, ScoredComment, link
from moderation.models import Community, Role, Thread
from moderation.queries.scores import SCORE_ROWS, Status, as_comment, thread_status
from moderation.queries.thresholds import thresholds_for
from moderation.queries.workers import scoring_holdup

THREADS = Thread.objects.select_related("community", "score").defer("text")


class ThreadFilter(CommunityPaging):
    id: Text = Field("", description="Only the threads with this id of the platform's.")


class CommentPaging(Paging):
    limit: int = Field(2000, ge=1, le=2000, description="How many comments to give.")


class ThreadSummary(Link):
    page_url: str = Field(description="The thread's page in the dashboard.")
    community: str
    source: str = Field(description="With `community` and `id`, names the thread.")
    title: str
    created_at: datetime | None
    comment_count: int
    model: str | None = None
    collaborative: Probability | None = None
    behaviours: dict[Behaviour, Probability] | None = None


class ThreadPage(Page):
    results: list[ThreadSummary]


class ThreadDetail(Page, ThreadSummary):
    """A thread's scores as `checkrail score` prints them."""

    status: Status = Field(description="`failed` means done, but some comment could not be scored.")
    holdup: str | None = Field(description="Why nothing is being scored, if that is so.")
    comments: list[ScoredComment]


class ThreadReceipt(ThreadSummary):
    status: Status
    new_comments: int
    updated_comments: int
    unchanged_comments: int
    skipped: int = Field(description="Comments that could not be read; `problems` says why.")
    problems: list[Text]
    comments: list[Link] = Field(description="Those in this request.")


def summary(thread: Thread, root: str) -> dict[str, Any]:
    score = getattr(thread, "score", None)
    return {
        "id": thread.external_id,
        **link(root, "api_thread", thread.pk),
        "page_url": root + reverse("thread", args=[thread.pk]),
        "community": thread.community.name,
        **{name: getattr(thread, name) for name in ("source", "title", "created_at", "comment_count")},
        **{name: getattr(score, name, None) for name in ("model", "collaborative", "behaviours")},
    }


class Threads(Endpoint):
    parser_classes = [JsonBody, FormBody]

    @extend_schema(
        "post_thread",
        request={"application/json": conversation.Thread, "multipart/form-data": ImageForm},
        responses={200: ThreadReceipt, 201: ThreadReceipt},
    )
    def post(self, request: Request) -> Response:
        """Post a thread

        A thread whose `id` is known is merged: new comments are added, changed ones edited, and the rest
        left alone. Each of `images` is a data URI, the name of a file in the same form, or a link.
        """
        posted, findings = checked_thread(posted_record(request))
        ids = [comment.id for comment in posted.comments]
        stored = store_posted(request, posted, findings, self.destination(posted.community))
        thread, root = access.thread(self.actor, stored.thread_ids[0]), self.root
        keys = dict(thread.comments.filter(external_id__in=ids).values_list("external_id", "pk"))
        receipt = ThreadReceipt(
            status=thread_status(thread),
            **summary(thread, root),
            new_comments=stored.new_comments,
            updated_comments=stored.updated_comments,
            unchanged_comments=stored.unchanged_comments,
            skipped=findings.skipped,
            problems=stored.problems,
            comments=[Link(id=each, **link(root, "api_comment", keys[each])) for each in ids if each in keys],
        )
        return reply(receipt, created=bool(stored.new_threads))

    def destination(self, name: str) -> Community:
        if self.actor.is_superuser:
            return ensure_community(name, self.actor)
        candidates = list(self.communities(name)[:2])
        if len(candidates) > 1:
            raise Invalid(("community", "This token has several communities, so name one."))
        if not candidates:
            raise PermissionDenied("This token is not for that community.")
        return access.community(self.actor, candidates[0].pk, Role.MODERATOR)

    @extend_schema("list_threads", parameters=[ThreadFilter], responses=ThreadPage)
    def get(self, request: Request) -> Response:
        """List threads

        The latest to arrive come first.
        """
        wanted = self.query(ThreadFilter)
        threads = Thread.objects.filter(community__in=self.communities(wanted.community))
        threads = threads.filter(external_id=wanted.id) if wanted.id else threads
        rows, next_page = page_of(request, threads, THREADS, wanted, ["-pk"])
        return reply(
            ThreadPage(next=next_page, results=[ThreadSummary(**summary(row, self.root)) for row in rows])
        )


class OneThread(Endpoint):
    @extend_schema("get_thread", parameters=[CommentPaging], responses=ThreadDetail)
    def get(self, request: Request, key: int) -> Response:
        """Read a thread's scores

        Comments come in the order they arrived. `next` leads to the rest of a very long thread.
        """
        thread, root = access.thread(self.actor, key), self.root
        # Asked before any score is read, so that "scored" never comes with a gap.
        status = thread_status(thread)
        rows, next_page = page_of(
            request, thread.comments.all(), SCORE_ROWS, self.query(CommentPaging), IN_ORDER
        )
        thresholds = thresholds_for(thread.community)
        detail = ThreadDetail(
            **summary(thread, root),
            status=status,
            holdup=(scoring_holdup() or None) if status == "waiting" else None,
            comments=[ScoredComment.of(as_comment(row), thresholds, root) for row in rows],
            next=next_page,
        )
        return reply(detail)
