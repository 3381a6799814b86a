from django.conf import settings
from django.db import models
from django.utils import timezone

from moderation.models.community import Community


class AuthorNote(models.Model):
    """Authors are names from the platform, so the same name in two communities is two authors."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="+", db_index=False)
    author = models.CharField(max_length=500)
    text = models.TextField()
    written_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["community", "author"], name="notes_by_author")]

    def __str__(self) -> str:
        return f"Note on {self.author}"
