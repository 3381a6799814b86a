from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from moderation.actions.audit import record
from moderation.models import Community, Invitation, Membership, Role
from moderation.queries.people import has_site_admin


def first_admin_path() -> str | None:
    """A fresh one-time path for the start-up banner, or None once the site has an admin."""
    if has_site_admin():
        return None
    return reverse("join", args=[Invitation.issue(role=Role.ADMIN)])


@transaction.atomic
def invite(actor: User, community: Community | None, role: Role, meant_for: str = "") -> str:
    secret = Invitation.issue(community=community, role=role, meant_for=meant_for, created_by=actor)
    offered = role.label.lower() if community else "site admin"
    record(actor, community, "invitation.created", f"Invited {meant_for or 'someone'} as {offered}")
    return reverse("join", args=[secret])


@transaction.atomic
def withdraw_invitation(actor: User, invitation: Invitation) -> None:
    invitation.delete()
    summary = f"Withdrew the invitation for {invitation.meant_for or 'someone'}"
    record(actor, invitation.community, "invitation.withdrawn", summary)


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    """Saves the user, who may be new. A role that they hold already is never lowered."""
    invitation.spend()
    if invitation.community is None:
        user.is_superuser = True
        user.save()
        Invitation.objects.filter(created_by=None).delete()
        record(user, None, "member.joined", f"{user} became a site admin")
        return
    if user.pk is None:
        user.save()
    membership, _ = Membership.objects.get_or_create(
        community=invitation.community, user=user, defaults={"role": invitation.role}
    )
    membership.role = max(membership.role, invitation.role)
    membership.save()
    summary = f"{user} joined as {membership.get_role_display().lower()}, invited by {invitation.created_by}"
    record(user, invitation.community, "member.joined", summary)
