import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from moderation.models import Invitation, Role
from moderation.models.invitation import digest_of

LIFETIME = timedelta(days=7)


def first_admin_path() -> str | None:
    """A fresh one-time path for the start-up banner, or None once the site has an admin."""
    if User.objects.filter(is_superuser=True).exclude(password__startswith="!").exists():
        return None
    secret = secrets.token_urlsafe()
    Invitation.objects.create(digest=digest_of(secret), role=Role.ADMIN, expires_at=timezone.now() + LIFETIME)
    return reverse("join", args=[secret])
