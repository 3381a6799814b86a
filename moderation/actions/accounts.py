from axes.utils import reset as lift_lockout
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.urls import reverse

from moderation.actions.audit import record
from moderation.models import Community, PasswordReset
from moderation.queries.people import resettable_by


def record_about(actor: User, user: User, action: str, summary: str) -> None:
    """An account matters to every community that it belongs to."""
    communities: list[Community | None] = [
        membership.community for membership in user.memberships.select_related("community")
    ]
    for community in communities or [None]:
        record(actor, community, action, summary)


@transaction.atomic
def change_password(user: User, password: str) -> None:
    """Django ends every session that was opened with the old password."""
    user.set_password(password)
    user.save(update_fields=["password"])
    PasswordReset.objects.filter(user=user).delete()
    record_about(user, user, "password.changed", f"{user} set a new password")


@transaction.atomic
def offer_reset(actor: User, user: User) -> str:
    if not resettable_by(actor).filter(pk=user.pk).exists():
        raise PermissionDenied("This account has rights beyond your communities. Ask a site admin.")
    PasswordReset.objects.filter(user=user).delete()
    secret = PasswordReset.issue(user=user, created_by=actor)
    record_about(actor, user, "password.reset_offered", f"Made a password reset link for {user}")
    return reverse("reset_password", args=[secret])


@transaction.atomic
def reset_password(reset: PasswordReset, password: str) -> None:
    reset.spend()
    change_password(reset.user, password)
    lift_lockout(username=reset.user.username)


@transaction.atomic
def set_active(actor: User, user: User, active: bool) -> None:
    if user == actor:
        raise ValidationError("You cannot suspend your own account. Ask another site admin.")
    user.is_active = active
    user.save(update_fields=["is_active"])
    verb = "restored" if active else "suspended"
    record_about(actor, user, f"account.{verb}", f"{verb.capitalize()} the account {user}")


@transaction.atomic
def revoke_site_admin(actor: User, user: User) -> None:
    if user == actor:
        raise ValidationError("You cannot give up your own rights. Ask another site admin.")
    user.is_superuser = False
    user.save(update_fields=["is_superuser"])
    record(actor, None, "account.demoted", f"{user} is no longer a site admin")
