from django.conf import settings
from django.db import models
from django.utils import timezone

from moderation.models.community import Community


class AuditEntry(models.Model):
    """An entry without a community concerns the whole site."""

    community = models.ForeignKey(Community, models.CASCADE, null=True, related_name="audit_entries")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    action = models.CharField(max_length=50)
    # Never a comment's text or author, which erasing could not reach here.
    summary = models.TextField()
    details = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.summary
