import hashlib
import secrets
from datetime import timedelta
from typing import ClassVar, Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from moderation.models.community import Community, Role


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class OneTimeLink(models.Model):
    """Only a digest is kept, so a copy of the database opens no door. Using a link deletes it."""

    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    lifetime: ClassVar[timedelta]

    class Meta:
        abstract = True

    @classmethod
    def issue(cls, **fields: object) -> str:
        """Returns the secret, which cannot be read again."""
        secret = secrets.token_urlsafe()
        cls._default_manager.create(
            digest=digest_of(secret), expires_at=timezone.now() + cls.lifetime, **fields
        )
        return secret

    def spend(self) -> None:
        """Of two people who use a link at once, only one deletes a row."""
        deleted, _ = self.delete()
        if not deleted:
            raise ValidationError("This link has just been used.")

    @classmethod
    def unexpired(cls) -> models.QuerySet[Self]:
        return cls._default_manager.filter(expires_at__gt=timezone.now())


class Invitation(OneTimeLink):
    """Without a community it makes a site admin; without a creator too, the first one."""

    lifetime = timedelta(days=7)

    community = models.ForeignKey(Community, models.CASCADE, null=True, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    meant_for = models.CharField(max_length=100, blank=True)

    def __str__(self) -> str:
        return f"Invitation to {self.community or 'the whole site'}"


class PasswordReset(OneTimeLink):
    lifetime = timedelta(days=1)

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Password reset for {self.user}"
