from django.conf import settings
from django.db import models
from django.utils import timezone

from moderation.models.comment import Comment
from moderation.models.community import Community
from moderation.models.decision import Decision
from moderation.models.thread import Thread

BY_SEVERITY = ("-severity", "queued_at", "comment")
# At the end of each index of items, so that every filter is answered without reading a row.
FILTERED = ("community", "reasons", "targets", "harm")


class Case(models.Model):
    """A thread's place in the queue: a summary of its items, and who is working on it."""

    thread = models.OneToOneField(Thread, models.CASCADE, primary_key=True, related_name="case")
    community = models.ForeignKey(Community, models.CASCADE, related_name="cases", db_index=False)
    waiting = models.PositiveIntegerField(default=0)
    escalated = models.PositiveIntegerField(default=0)
    # Both of the waiting items alone: the worst, and the oldest.
    severity = models.PositiveSmallIntegerField(default=0)
    waiting_since = models.DateTimeField(null=True)
    claimed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    claimed_until = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["community", "waiting_since", "waiting", "escalated"], name="cases_by_age"),
            models.Index(fields=["-severity", "waiting_since"], name="cases_worst_first"),
        ]

    def __str__(self) -> str:
        return f"Case of thread {self.pk}"

    @property
    def is_claimed(self) -> bool:
        return self.claimed_until is not None and self.claimed_until > timezone.now()


class CaseItem(models.Model):
    """A comment that needs a decision or has one. Most comments never get a row here."""

    class State(models.TextChoices):
        WAITING = "waiting"
        ESCALATED = "escalated"
        KEPT = "kept"
        REMOVED = "removed"

    comment = models.OneToOneField(Comment, models.CASCADE, primary_key=True, related_name="item")
    case = models.ForeignKey(Case, models.CASCADE, related_name="items", db_index=False)
    community = models.ForeignKey(Community, models.CASCADE, related_name="items", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    decision = models.OneToOneField(Decision, models.SET_NULL, null=True, related_name="+")
    # Names with spaces between, which both databases can match inside the index. Reasons go worst first.
    reasons = models.CharField(max_length=100, blank=True)
    targets = models.CharField(max_length=100, blank=True)
    harm = models.PositiveSmallIntegerField(null=True)
    severity = models.PositiveSmallIntegerField(default=0)
    queued_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["state", *BY_SEVERITY, "case", *FILTERED], name="items_worst_first"),
            models.Index(
                fields=["state", "-decision", "comment", "case", *FILTERED], name="items_latest_first"
            ),
            models.Index(fields=["case", "state", *BY_SEVERITY, "decision", *FILTERED], name="items_of_case"),
        ]

    def __str__(self) -> str:
        return f"Comment {self.pk}, {self.state}"

    @property
    def is_urgent(self) -> bool:
        return self.reason in ("threat", "harm")

    @property
    def reason(self) -> str:
        """The worst, or blank."""
        return self.reasons.partition(" ")[0]

    @property
    def reason_list(self) -> list[str]:
        return self.reasons.split()


class Reflagging(models.Model):
    """A community whose queue is catching up with its new settings, one thread after another."""

    community = models.OneToOneField(Community, models.CASCADE, primary_key=True, related_name="+")
    after_thread = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Reflagging of community {self.pk}"
