from django.urls import path

from moderation.views.review import case, comments, decisions, queue, thread

urlpatterns = [
    path("", queue.queue_page, name="queue"),
    path("queue/more/", queue.more_cases, name="queue_more"),
    path("queue/news/", queue.news, name="queue_news"),
    path("queue/blur/", queue.blur_images, name="blur_images"),
    path("threads/", thread.threads, name="threads"),
    path("threads/<int:pk>/", thread.thread_page, name="thread"),
    path("threads/<int:pk>/collaboration/", thread.collaboration, name="thread_collaboration"),
    path("threads/<int:pk>/cards/", comments.cards, name="thread_cards"),
    path("threads/<int:pk>/fold/", comments.fold, name="thread_fold"),
    path("threads/<int:pk>/case/", case.case, name="case"),
    path("threads/<int:pk>/claim/", case.claim, name="claim"),
    path("threads/<int:pk>/release/", case.release, name="release"),
    path("comments/<int:pk>/details/", comments.comment_details, name="comment_details"),
    path("decisions/", decisions.make, name="decide"),
    path("decisions/undo/", decisions.take_back, name="undo"),
    path("decisions/preview/", decisions.preview, name="bulk_preview"),
]
