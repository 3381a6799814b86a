from django.urls import path

from moderation.views.imports import examples, images, paste, uploads

urlpatterns = [
    path("import/", uploads.upload, name="upload"),
    path("import/<int:pk>/", uploads.upload_detail, name="upload_detail"),
    path("import/<int:pk>/progress/", uploads.upload_progress, name="upload_progress"),
    path("import/<int:pk>/discard/", uploads.discard_upload, name="discard_upload"),
    path("import/paste/", paste.paste, name="paste"),
    path("import/examples/", examples.add_examples, name="add_examples"),
    path("import/examples/remove/", examples.remove_examples, name="remove_examples"),
    path("images/<int:pk>/", images.image, name="image"),
    path("images/<int:pk>/thumbnail/", images.image, {"small": True}, name="thumbnail"),
]
