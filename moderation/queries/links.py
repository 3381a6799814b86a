"""A link is worth only what its maker may still do, so each is checked again when it is used."""

from moderation.models import Invitation, PasswordReset
from moderation.models.invitation import digest_of
from moderation.queries.people import administers, has_site_admin, resettable_by


def live_invitation(secret: str) -> Invitation | None:
    invitation = Invitation.unexpired().filter(digest=digest_of(secret)).first()
    if invitation is None:
        return None
    if invitation.created_by is None:
        return None if has_site_admin() else invitation
    return invitation if administers(invitation.created_by, invitation.community) else None


def live_reset(secret: str) -> PasswordReset | None:
    reset = PasswordReset.unexpired().filter(digest=digest_of(secret)).first()
    if reset and reset.created_by and resettable_by(reset.created_by).filter(pk=reset.user_id).exists():
        return reset
    return None
