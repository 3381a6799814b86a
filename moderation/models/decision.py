from django.conf import settings
from django.db import models
from django.utils import timezone

from moderation.models.comment import Comment
from moderation.models.community import Community


class Decision(models.Model):
    """What a person decided. An undo, an edit or a later decision ends its standing, but keeps the row."""

    class Verdict(models.TextChoices):
        KEEP = "keep", "Kept"
        REMOVE = "remove", "Removed"
        ESCALATE = "escalate", "Escalated"

    comment = models.ForeignKey(Comment, models.CASCADE, related_name="decisions")
    community = models.ForeignKey(Community, models.CASCADE, related_name="decisions", db_index=False)
    verdict = models.CharField(max_length=10, choices=Verdict)
    # Copied, since rules are renumbered and reworded later.
    rule_number = models.PositiveSmallIntegerField(null=True)
    rule_title = models.CharField(max_length=200, blank=True)
    note = models.TextField(blank=True)
    # Why the comment was in the queue at that moment.
    reasons = models.JSONField(default=list)
    # The comment's own at that moment, which tells a later edit from a mere rescoring.
    edited_at = models.DateTimeField(null=True)
    # Decisions made together are undone together.
    batch = models.UUIDField(db_index=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="decisions")
    at = models.DateTimeField(default=timezone.now)
    standing = models.BooleanField(default=True)
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    undone_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["community", "at"], name="decisions_by_time")]
        constraints = [
            models.UniqueConstraint(
                fields=["comment"], condition=models.Q(standing=True), name="one_standing_decision"
            )
        ]

    def __str__(self) -> str:
        verdict = self.get_verdict_display()
        return f"{verdict} under rule {self.rule_number}" if self.rule_number else verdict
