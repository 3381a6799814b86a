from typing import Literal

from django.contrib.auth.models import User
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from ml import conversation
from ml.conversation import Probability, Shape, Text, WordWeight
from moderation import access
from moderation.api.base import Endpoint, reply
from moderation.api.limits import FormBody, JsonBody
from moderation.api.paging import Page, Paging, page_of
from moderation.api.posting import ImageForm, checked_thread, posted_record, store_posted
from moderation.api.shapes import COMMENTS, IN_ORDER, CommentDetail, ScoredComment
from moderation.models import Comment, Role
from moderation.queries.thresholds import thresholds_for
from moderation.wake import want_explanation


class CommentFilter(Paging):
    id: Text = Field("", description="Only the comment with this id of the platform's.")


class CommentPage(Page):
    results: list[CommentDetail]


class CommentReceipt(CommentDetail):
    problems: list[Text] = Field(description="What was stored, but not as sent: an unreadable time or image.")


class Explanation(Shape):
    status: Literal["waiting", "explained", "failed"]
    text: str
    explanation: dict[str, list[WordWeight]] = Field(
        description="For each flag, `[start, end, weight]` a word, in code points of `text`."
    )
    context: dict[str, dict[str, Probability]] = Field(
        description="For each topic flag, the shares of the post, its image and the reply chain."
    )


def detailed_comment(actor: User, key: int) -> Comment:
    # One query, so that the status and the scores are of the same moment.
    return access.owned(actor, COMMENTS, key, via="thread__community")


class ThreadComments(Endpoint):
    parser_classes = [JsonBody, FormBody]

    @extend_schema(
        "post_comment",
        request={"application/json": conversation.Comment, "multipart/form-data": ImageForm},
        responses={200: CommentReceipt, 201: CommentReceipt},
    )
    def post(self, request: Request, key: int) -> Response:
        """Add or edit a comment

        Posting a known `id` with another text is an edit, and with `"deleted": true` a deletion.
        """
        thread = access.thread(self.actor, key, Role.MODERATOR)
        record = {"id": thread.external_id, "comments": [posted_record(request)]}
        posted, findings = checked_thread(record)
        posted.source, posted.flat = thread.source, thread.flat
        comment_id = posted.comments[0].id
        stored = store_posted(request, posted, findings, thread.community)
        comment = COMMENTS.get(thread=thread, external_id=comment_id)
        receipt = CommentReceipt.of(
            comment, thresholds_for(thread.community), self.root, problems=stored.problems
        )
        return reply(receipt, created=bool(stored.new_comments))

    @extend_schema("list_comments", parameters=[CommentFilter], responses=CommentPage)
    def get(self, request: Request, key: int) -> Response:
        """List a thread's comments

        With their texts and decisions, in the order they arrived.
        """
        thread, wanted = access.thread(self.actor, key), self.query(CommentFilter)
        comments = thread.comments.filter(external_id=wanted.id) if wanted.id else thread.comments.all()
        rows, next_page = page_of(request, comments, COMMENTS, wanted, IN_ORDER)
        thresholds, root = thresholds_for(thread.community), self.root
        return reply(
            CommentPage(next=next_page, results=[CommentDetail.of(row, thresholds, root) for row in rows])
        )


class OneComment(Endpoint):
    @extend_schema("get_comment", responses=CommentDetail)
    def get(self, request: Request, key: int) -> Response:
        """Read a comment"""
        comment = detailed_comment(self.actor, key)
        return reply(CommentDetail.of(comment, thresholds_for(comment.thread.community), self.root))


class CommentExplanation(Endpoint):
    @extend_schema("get_explanation", responses=Explanation)
    def get(self, request: Request, key: int) -> Response:
        """Read the words behind its flags

        They are worked out on the first request, so ask again while `status` is `waiting`.
        """
        comment = detailed_comment(self.actor, key)
        scores = ScoredComment.of(comment, thresholds_for(comment.thread.community), self.root)
        words, status = scores.explanation or {}, scores.status
        if status == "scored" and words.keys() != set(scores.flags):
            want_explanation(comment.pk)
            status = "waiting"
        return reply(
            Explanation(
                status="explained" if status == "scored" else status,
                text=comment.text,
                explanation=words,
                context=scores.context or {},
            )
        )
