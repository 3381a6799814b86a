from django.urls import include, path

urlpatterns = [
    path("", include("webapp.urls.accounts")),
    path("", include("webapp.urls.imports")),
    path("", include("webapp.urls.review")),
    path("", include("webapp.urls.team")),
    path("", include("webapp.urls.learning")),
    path("", include("webapp.urls.connections")),
    path("", include("webapp.urls.health")),
    path("api/v1/", include("webapp.urls.api")),
]
