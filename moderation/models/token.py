import hashlib

from django.conf import settings
from django.db import models
from django.utils import timezone

from moderation.models.community import Role


class Token(models.Model):
    """A program's key. Its account, which cannot sign in, holds its memberships and signs its actions."""

    account = models.OneToOneField(settings.AUTH_USER_MODEL, models.PROTECT, related_name="token")
    name = models.CharField(max_length=100)
    role = models.PositiveSmallIntegerField(choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    last_characters = models.CharField(max_length=4)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def digest_of(secret: str) -> str:
        # 256 random bits cannot be guessed, so a slow password hash would add nothing.
        return hashlib.sha256(secret.encode()).hexdigest()
