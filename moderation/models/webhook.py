import base64
import secrets
import uuid
from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from moderation.models.community import Community


def new_webhook_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class Webhook(models.Model):
    class Event(models.TextChoices):
        FLAGGED = "comment.flagged", "Flags"
        DECIDED = "decision.made", "Decisions"
        REVERSED = "decision.reversed", "Reversals"

    community = models.ForeignKey(Community, models.CASCADE, related_name="webhooks")
    url = models.URLField(max_length=2000)
    events = models.JSONField(default=list)
    # Signing needs the secret itself, so it cannot be hashed as a token is.
    secret = models.CharField(max_length=100, default=new_webhook_secret)
    created_at = models.DateTimeField(default=timezone.now)
    # A receiver that hangs is left alone for a while, so that it cannot hold up the others.
    resting_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Webhook to {self.host}"

    @property
    def host(self) -> str:
        """All that logs may show, since a path or query often holds a secret."""
        return urlsplit(self.url).hostname or ""


class Delivery(models.Model):
    """One event for one webhook. A comment's deliveries leave in the order of their keys."""

    class State(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    message_id = models.UUIDField(default=uuid.uuid4)
    # No foreign key: a removal must still reach the platform if the comment is erased here first.
    comment_key = models.BigIntegerField()
    event = models.CharField(max_length=50, choices=Webhook.Event)
    # Ids and verdicts only, never a comment's text or author, which erasing could not reach here.
    data = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    due_at = models.DateTimeField(default=timezone.now)
    # While a worker is sending it; a killed worker's claim runs out.
    claimed_until = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    attempted_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=200, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["state", "due_at"], name="deliveries_due"),
            models.Index(fields=["webhook", "comment_key", "id"], name="deliveries_of_comment"),
            models.Index(fields=["webhook", "state", "id"], name="deliveries_in_state"),
        ]

    def __str__(self) -> str:
        return f"{self.event} for comment {self.comment_key}"
