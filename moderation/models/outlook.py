from django.db import models
from django.db.models import F, Q

from moderation.models.comment import Comment
from moderation.models.community import Community
from moderation.models.thread import Thread

OUTDATED = Q(changes__gt=F("changes_seen"))
TALLIES = ("warned", "warned_derailed", "unwarned", "unwarned_derailed")


class Outlook(models.Model):
    """A thread's scores boiled down by the worker, so that no list has to read its comments."""

    thread = models.OneToOneField(Thread, models.CASCADE, primary_key=True, related_name="outlook")
    community = models.ForeignKey(Community, models.CASCADE, related_name="+", db_index=False)
    # Counted, so that a change made during a refresh is not lost.
    changes = models.PositiveIntegerField(default=0)
    changes_seen = models.PositiveIntegerField(default=0)
    active_at = models.DateTimeField(null=True)
    collaborative = models.FloatField(null=True)

    # The riskiest open branch. Null where none is under a warning, or the thread has gone quiet.
    risk = models.FloatField(null=True)
    curve = models.JSONField(default=list)
    turned_by = models.ForeignKey(Comment, models.SET_NULL, null=True, related_name="+")

    # Replies that derailed, those that a warning preceded, and the first such warning's lead in comments.
    derailed = models.PositiveIntegerField(default=0)
    foreseen = models.PositiveIntegerField(default=0)
    first_warning = models.ForeignKey(Comment, models.SET_NULL, null=True, related_name="+")
    lead = models.PositiveIntegerField(null=True)

    # Calm comments that got a reply, with and without a warning, and how many of each then derailed.
    warned = models.PositiveIntegerField(default=0)
    warned_derailed = models.PositiveIntegerField(default=0)
    unwarned = models.PositiveIntegerField(default=0)
    unwarned_derailed = models.PositiveIntegerField(default=0)

    class Meta:
        # The long ones answer their page without reading a row.
        indexes = [
            models.Index(fields=["thread"], condition=OUTDATED, name="outlooks_outdated"),
            models.Index(fields=["active_at"], condition=Q(risk__isnull=False), name="outlooks_watched"),
            models.Index(fields=["community", "risk", "thread"], name="outlooks_by_risk"),
            models.Index(
                fields=["community", "collaborative", "active_at", "thread"], name="outlooks_by_collaboration"
            ),
            models.Index(fields=["community", "active_at", *TALLIES], name="outlooks_track_record"),
        ]

    def __str__(self) -> str:
        return f"Outlook of thread {self.pk}"


class ThreadDay(models.Model):
    """How many of a thread's comments arrived on a day (UTC). Per thread, so that it goes with the thread."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")
    community = models.ForeignKey(Community, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    comments = models.PositiveIntegerField()
    flagged = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["day", "community", "comments", "flagged"], name="volume_by_day")]

    def __str__(self) -> str:
        return f"Thread {self.thread_id} on {self.day}"
