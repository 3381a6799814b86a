from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from moderation import access, examples
from moderation.models import Community, Role
from moderation.views.scope import scope_of


def one_community(request: HttpRequest) -> tuple[Community | None, dict[str, Any]]:
    """Labels and models belong to one community, so their pages show one: that asked for, or the first."""
    scope = scope_of(request)
    # The examples never train, so they come last.
    community = min(scope.shown, key=lambda each: each.name == examples.COMMUNITY, default=None)
    user = access.signed_in(request)
    return community, {
        "community": community,
        "offered": scope.offered,
        "may_label": community and access.may(user, community.pk, Role.MODERATOR),
        "is_admin": community and access.may(user, community.pk, Role.ADMIN),
    }


def back_to(page: str, community_id: int) -> HttpResponse:
    return redirect(reverse(page, query={"community": community_id}))
