from datetime import datetime

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from ml.conversation import Shape, Text
from moderation import access
from moderation.actions.reports import report_comment
from moderation.api.base import Endpoint, reply
from moderation.api.paging import Page, Paging, page_of
from moderation.importers.limits import NAME_LENGTH
from moderation.models import Report, Role


class NewReport(Shape):
    id: Text = Field("", max_length=NAME_LENGTH, description="Without one, equal reports count once.")
    reporter: Text = Field("", max_length=NAME_LENGTH)
    reason: Text = Field("", max_length=10_000)


class ReportDetail(Shape):
    id: str
    reporter: str
    reason: str
    created_at: datetime


class ReportPage(Page):
    results: list[ReportDetail]


def detail(report: Report) -> ReportDetail:
    return ReportDetail(
        id=report.key, reporter=report.reporter, reason=report.reason, created_at=report.created_at
    )


class CommentReports(Endpoint):
    @extend_schema("post_report", request=NewReport, responses={200: ReportDetail, 201: ReportDetail})
    def post(self, request: Request, key: int) -> Response:
        """Pass on a user's report

        It puts the comment in the queue whatever its scores, unless a moderator has decided it.
        """
        comment, posted = access.comment(self.actor, key, Role.MODERATOR), self.body(NewReport)
        report, is_new = report_comment(self.actor, comment, posted.id, posted.reporter, posted.reason)
        return reply(detail(report), created=is_new)

    @extend_schema("list_reports", parameters=[Paging], responses=ReportPage)
    def get(self, request: Request, key: int) -> Response:
        """List a comment's reports"""
        reports = access.comment(self.actor, key).reports.all()
        rows, next_page = page_of(request, reports, reports, self.query(Paging))
        return reply(ReportPage(next=next_page, results=[detail(row) for row in rows]))
