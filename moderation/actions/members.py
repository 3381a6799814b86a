from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from moderation.actions.audit import record
from moderation.models import Membership, Role
from moderation.queries.people import members


def keep_an_admin(actor: User, leaving: Membership) -> None:
    others = members(leaving.community).filter(role=Role.ADMIN, user__is_active=True).exclude(pk=leaving.pk)
    if leaving.role == Role.ADMIN and not actor.is_superuser and not others.exists():
        raise ValidationError("This community needs an admin. Make someone else an admin first.")


@transaction.atomic
def change_role(actor: User, membership: Membership, role: Role) -> None:
    if role == membership.role:
        return
    keep_an_admin(actor, membership)
    summary = f"Changed {membership.user} from {Role(membership.role).label.lower()} to {role.label.lower()}"
    membership.role = role
    membership.save(update_fields=["role"])
    record(actor, membership.community, "member.role_changed", summary)


@transaction.atomic
def remove_member(actor: User, membership: Membership) -> None:
    keep_an_admin(actor, membership)
    membership.delete()
    record(actor, membership.community, "member.removed", f"Removed {membership.user} from the team")
