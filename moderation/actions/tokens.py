import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from moderation.actions.audit import record
from moderation.models import Community, Membership, Role, Token

PREFIX = "checkrail_"
USE_RECORDED_EVERY = timedelta(minutes=5)


@transaction.atomic
def create_token(actor: User | None, name: str, role: Role, communities: Sequence[Community]) -> str:
    """Gives the secret, which is not kept. An admin token with no community is site-wide."""
    if not communities and role != Role.ADMIN:
        raise ValidationError("Name a community: only an admin token can be site-wide.")
    secret = PREFIX + secrets.token_hex(32)
    token = Token(
        name=name, role=role, digest=Token.digest_of(secret), last_characters=secret[-4:], created_by=actor
    )
    token.clean_fields(exclude=["account", "created_by", "used_at", "revoked_at"])
    # No person's username may hold a colon, so a token can never pass for one in the audit log.
    token.account = User(username=f"token:{name}-{secrets.token_hex(3)}", first_name=name)
    token.account.is_superuser = not communities
    token.account.set_unusable_password()
    token.account.save()
    token.save()

    summary = f"Made the {role.label.lower()} token “{name}”"
    for community in communities:
        Membership.objects.create(community=community, user=token.account, role=role)
        record(actor, community, "token.created", summary, token=token.pk)
    if not communities:
        record(actor, None, "token.created", f"{summary} for every community", token=token.pk)
    return secret


@transaction.atomic
def revoke_token(actor: User, token: Token, communities: Sequence[Community]) -> None:
    """Shuts the token out of these communities, and ends it if that leaves it none."""
    account, summary = token.account, f"Revoked the token “{token.name}”"
    for membership in account.memberships.filter(community__in=communities):
        membership.delete()
        record(actor, membership.community, "token.revoked", summary, token=token.pk)
    if account.is_superuser:
        record(actor, None, "token.revoked", summary, token=token.pk)
    if not account.memberships.exists():
        Token.objects.filter(pk=token.pk).update(revoked_at=timezone.now())
        User.objects.filter(pk=account.pk).update(is_active=False, is_superuser=False)


def note_token_use(token: Token) -> None:
    # Seldom, so that reading through the API does not queue for the database's write lock.
    now = timezone.now()
    if token.used_at is None or now - token.used_at > USE_RECORDED_EVERY:
        Token.objects.filter(pk=token.pk).update(used_at=now)
