"""The only way a request gets an object. What a user may not see does not exist for them."""

from typing import cast

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from moderation.models import Comment, Community, Role, Thread


def signed_in(request: HttpRequest) -> User:
    """LoginRequiredMiddleware has already turned everyone else away."""
    return cast(User, request.user)


def communities(user: User, role: Role = Role.VIEWER) -> QuerySet[Community]:
    if user.is_superuser:
        return Community.objects.all()
    return Community.objects.filter(memberships__user=user, memberships__role__gte=role)


def may(user: User, community_id: int, role: Role) -> bool:
    return communities(user, role).filter(pk=community_id).exists()


def require(user: User, community_id: int, role: Role) -> None:
    if role > Role.VIEWER and not may(user, community_id, role):
        raise PermissionDenied(f"This needs the {role.label.lower()} role in this community.")


def community(user: User, pk: int, role: Role = Role.VIEWER) -> Community:
    found = get_object_or_404(communities(user), pk=pk)
    require(user, found.pk, role)
    return found


def thread(user: User, pk: int, role: Role = Role.VIEWER) -> Thread:
    visible = Thread.objects.filter(community__in=communities(user))
    found = get_object_or_404(visible.select_related("community"), pk=pk)
    require(user, found.community_id, role)
    return found


def comment(user: User, pk: int, role: Role = Role.VIEWER) -> Comment:
    visible = Comment.objects.filter(thread__community__in=communities(user))
    found = get_object_or_404(visible.select_related("thread__community"), pk=pk)
    require(user, found.thread.community_id, role)
    return found
