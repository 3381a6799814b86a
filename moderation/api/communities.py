from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from ml.conversation import Shape
from moderation.api.base import CommunityPaging, Endpoint, reply
from moderation.api.paging import Page, page_of
from moderation.queries.thresholds import thresholds_for


class RuleDetail(Shape):
    number: int
    title: str


class CommunityDetail(Shape):
    name: str
    rules: list[RuleDetail]
    thresholds: dict[str, float] = Field(description="The probabilities at which its comments are flagged.")


class CommunityPage(Page):
    results: list[CommunityDetail]


class Communities(Endpoint):
    @extend_schema("list_communities", parameters=[CommunityPaging], responses=CommunityPage)
    def get(self, request: Request) -> Response:
        """List the token's communities"""
        wanted = self.query(CommunityPaging)
        communities = self.communities(wanted.community)
        rows, next_page = page_of(request, communities, communities.prefetch_related("rules"), wanted)
        results = [
            CommunityDetail(
                name=community.name,
                rules=[RuleDetail(number=rule.number, title=rule.title) for rule in community.rules.all()],
                thresholds=thresholds_for(community),
            )
            for community in rows
        ]
        return reply(CommunityPage(next=next_page, results=results))
