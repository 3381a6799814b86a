"""The only way a request gets an object. What a user may not see does not exist for them."""

from typing import cast

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from moderation.models import Comment, Community, Membership, Role, Thread
from moderation.queries.people import people


def signed_in(request: HttpRequest) -> User:
    """LoginRequiredMiddleware has already turned everyone else away."""
    return cast(User, request.user)


def communities(user: User, role: Role = Role.VIEWER) -> QuerySet[Community]:
    if user.is_superuser:
        return Community.objects.all()
    return Community.objects.filter(memberships__user=user, memberships__role__gte=role)


def may(user: User, community_id: int, role: Role) -> bool:
    return communities(user, role).filter(pk=community_id).exists()


def refusal(role: Role) -> PermissionDenied:
    return PermissionDenied(f"This needs the {role.label.lower()} role in this community.")


def require_site_admin(user: User) -> None:
    if not user.is_superuser:
        raise PermissionDenied("Only a site admin can do this.")


def require(user: User, community_id: int, role: Role) -> None:
    if role > Role.VIEWER and not may(user, community_id, role):
        raise refusal(role)


def community(user: User, pk: int, role: Role = Role.VIEWER) -> Community:
    found = get_object_or_404(communities(user), pk=pk)
    require(user, found.pk, role)
    return found


def visible[Row: Model](
    user: User, rows: QuerySet[Row], role: Role = Role.VIEWER, via: str = "community"
) -> QuerySet[Row]:
    """`via` is the path from a row to its community. Rows without one are for site admins alone."""
    if user.is_superuser:
        return rows.all()
    return rows.filter(**{f"{via}__in": communities(user, role)})


def owned[Row: Model](
    user: User, rows: QuerySet[Row], pk: object, role: Role = Role.VIEWER, via: str = "community"
) -> Row:
    """404 outside the user's communities, 403 inside one where their role is too low."""
    found = get_object_or_404(visible(user, rows, via=via), pk=pk)
    if role > Role.VIEWER and not visible(user, rows, role, via).filter(pk=found.pk).exists():
        raise refusal(role)
    return found


def thread(user: User, pk: int, role: Role = Role.VIEWER) -> Thread:
    return owned(user, Thread.objects.select_related("community"), pk, role)


def comment(user: User, pk: int, role: Role = Role.VIEWER) -> Comment:
    return owned(user, Comment.objects.select_related("thread__community"), pk, role, "thread__community")


def person(user: User, pk: int) -> User:
    """Someone who shares a community with the user."""
    colleagues = people().filter(pk__in=visible(user, Membership.objects.all()).values("user"))
    return get_object_or_404(people() if user.is_superuser else colleagues, pk=pk)
