from django.contrib.auth.models import User
from django.db.models import QuerySet

from moderation.models import Community, Membership, Role


def people() -> QuerySet[User]:
    """API tokens have accounts too, but nobody signs in to those."""
    return User.objects.filter(token__isnull=True).order_by("username")


def has_site_admin() -> bool:
    return people().filter(is_superuser=True, is_active=True).exists()


def members(community: Community) -> QuerySet[Membership]:
    memberships = community.memberships.filter(user__token__isnull=True)
    return memberships.select_related("user").order_by("-role", "user__username")


def administers(user: User, community: Community | None) -> bool:
    """No community stands for the whole site."""
    if not user.is_active:
        return False
    return user.is_superuser or user.memberships.filter(community=community, role=Role.ADMIN).exists()


def resettable_by(admin: User) -> QuerySet[User]:
    """Whoever holds a reset link can become that person, so it must grant nothing that the admin lacks."""
    if not admin.is_active:
        return people().none()
    others = people().filter(is_active=True).exclude(pk=admin.pk)
    if admin.is_superuser:
        return others
    own = admin.memberships.filter(role=Role.ADMIN).values("community")
    inside = Membership.objects.filter(community__in=own).values("user")
    outside = Membership.objects.exclude(community__in=own).values("user")
    return others.filter(is_superuser=False, pk__in=inside).exclude(pk__in=outside)
