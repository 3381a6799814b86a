from django.db import models
from django.utils import timezone

from moderation.models.comment import Comment


class Report(models.Model):
    """A complaint about a comment from one of the platform's users."""

    comment = models.ForeignKey(Comment, models.CASCADE, related_name="reports", db_index=False)
    # The platform's id for the report, or else a digest of it, so that one sent twice counts once.
    key = models.CharField(max_length=500)
    reporter = models.CharField(max_length=500, blank=True)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["comment", "key"], name="one_report_per_key")]

    def __str__(self) -> str:
        return f"Report on comment {self.comment_id}"
