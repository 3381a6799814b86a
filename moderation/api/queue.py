from typing import Literal

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from ml.conversation import Target, Text
from moderation.api.base import CommunityPaging, Endpoint, reply
from moderation.api.comments import CommentPage
from moderation.api.paging import page_of
from moderation.api.shapes import COMMENTS, CommentDetail, State
from moderation.queries.queue import WORST_FIRST, Filters
from moderation.queries.thresholds import thresholds_for

QueueReason = Literal["threat", "harm", "toxic", "reported", "edited", "spam", "new_topic", "off_topic"]


class QueueFilter(CommunityPaging):
    state: State = "waiting"
    reason: QueueReason | None = None
    harm: int | None = Field(None, ge=0, le=3)
    target: Target | None = None
    author: Text = ""
    q: Text = Field("", max_length=200, description="Words that the comment holds.")


class Queue(Endpoint):
    @extend_schema("list_queue", parameters=[QueueFilter], responses=CommentPage)
    def get(self, request: Request) -> Response:
        """List the queue

        Worst first, then oldest first.
        """
        wanted, root = self.query(QueueFilter), self.root
        thresholds = {each.pk: thresholds_for(each) for each in self.communities(wanted.community)}
        filters = Filters(
            list(thresholds), **wanted.model_dump(exclude_none=True, exclude={*CommunityPaging.model_fields})
        )
        rows, next_page = page_of(request, filters.items(), COMMENTS, wanted, WORST_FIRST)
        results = [CommentDetail.of(row, thresholds[row.thread.community_id], root) for row in rows]
        return reply(CommentPage(next=next_page, results=results))
