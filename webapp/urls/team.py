from django.urls import path

from moderation.views import (
    audit,
    authors,
    communities,
    community_settings,
    erasing,
    members,
    outlooks,
    overview,
    people,
    thresholds,
)

urlpatterns = [
    path("watch/", outlooks.watch, name="watch"),
    path("collaborative/", outlooks.featured, name="featured"),
    path("overview/", overview.overview, name="overview"),
    path("author/", authors.author, name="author"),
    path("author/erase/", erasing.erase_author, name="erase_author"),
    path("threads/<int:pk>/erase/", erasing.erase_thread, name="erase_thread"),
    path("notes/<int:pk>/delete/", authors.delete_note, name="delete_note"),
    path("communities/", communities.communities, name="communities"),
    path("communities/<int:pk>/", community_settings.community_settings, name="community_settings"),
    path("communities/<int:pk>/thresholds/", thresholds.thresholds, name="thresholds"),
    path("communities/<int:pk>/thresholds/preview/", thresholds.threshold_preview, name="threshold_preview"),
    path("communities/<int:pk>/team/", members.team, name="team"),
    path("members/<int:pk>/", members.change_member, name="change_member"),
    path("invitations/<int:pk>/withdraw/", members.withdraw_invitation, name="withdraw_invitation"),
    path("people/", people.everyone, name="people"),
    path("people/<int:pk>/", people.change_account, name="change_account"),
    path("people/<int:pk>/reset/", people.offer_reset, name="offer_reset"),
    path("audit/", audit.audit, name="audit"),
    path("audit.csv", audit.audit_csv, name="audit_csv"),
]
