from django.urls import path

from moderation.views import agreement, export, labelling, labels, model_version, models

urlpatterns = [
    path("labels/comments/<int:pk>/", labels.comment_labels, name="comment_labels"),
    path("labels/threads/<int:pk>/", labels.thread_labels, name="thread_labels"),
    path("labels/comments/<int:pk>/settle/", agreement.settle_comment, name="settle_comment"),
    path("labels/threads/<int:pk>/settle/", agreement.settle_thread, name="settle_thread"),
    path("labelling/", labelling.labelling, name="labelling"),
    path("labelling/requests/<int:pk>/", labelling.answer, name="answer_labelling"),
    path("labelling/misses/", labelling.misses, name="misses"),
    path("labelling/agreement/", agreement.agreement_page, name="agreement"),
    path("labelling/export/", export.export_page, name="export"),
    path("models/", models.models_page, name="models"),
    path("models/<int:pk>/", model_version.model_version, name="model_version"),
    path("models/<int:pk>/cancel/", model_version.cancel, name="cancel_retraining"),
    path("models/<int:pk>/promote/", model_version.promote, name="promote_model"),
    path("models/<int:pk>/roll-back/", model_version.roll_back, name="roll_back_model"),
    path("communities/<int:pk>/labelling/", labelling.start_round, name="start_labelling"),
    path("communities/<int:pk>/second-opinions/", agreement.second_opinions, name="second_opinions"),
    path("communities/<int:pk>/export/", export.download, name="download_export"),
    path("communities/<int:pk>/retrain/", models.retrain, name="retrain"),
    path("communities/<int:pk>/retrain/schedule/", models.schedule, name="schedule_retraining"),
]
