from django.urls import path, re_path

from moderation.api import (
    comments,
    communities,
    decisions,
    errors,
    labels,
    queue,
    reference,
    reports,
    threads,
)

urlpatterns = [
    path("threads/", threads.Threads.as_view(), name="api_threads"),
    path("threads/<int:key>/", threads.OneThread.as_view(), name="api_thread"),
    path("threads/<int:key>/comments/", comments.ThreadComments.as_view()),
    path("comments/<int:key>/", comments.OneComment.as_view(), name="api_comment"),
    path("comments/<int:key>/explanation/", comments.CommentExplanation.as_view()),
    path("comments/<int:key>/reports/", reports.CommentReports.as_view()),
    path("queue/", queue.Queue.as_view(), name="api_queue"),
    path("comments/<int:key>/decisions/", decisions.CommentDecisions.as_view()),
    path("decisions/", decisions.Decisions.as_view()),
    path("decisions/<int:key>/", decisions.OneDecision.as_view(), name="api_decision"),
    path("decisions/<int:key>/undo/", decisions.Undo.as_view()),
    path("comments/<int:key>/labels/", labels.LabelsOfComment.as_view()),
    path("threads/<int:key>/labels/", labels.LabelsOfThread.as_view()),
    path("communities/", communities.Communities.as_view()),
    path("schema/", reference.schema, name="api_schema"),
    path("docs/", reference.reference, name="api_docs"),
    re_path("", errors.unknown_address),
]
