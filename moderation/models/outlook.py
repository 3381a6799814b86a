from django.db import models
from django.db.models import Q

from moderation.models.comment import Comment
from moderation.models.community import Community
from moderation.models.thread import Thread


class Outlook(models.Model):
    """A thread's scores boiled down by the worker, so that no list has to read its comments."""

    thread = models.OneToOneField(Thread, models.CASCADE, primary_key=True, related_name="outlook")
    community = models.ForeignKey(Community, models.CASCADE, related_name="+", db_index=False)
    # Changes since the last refresh. A count, so that one made during a refresh is not lost.
    changes = models.PositiveIntegerField(default=0)
    collaborative = models.FloatField(null=True)
    active_at = models.DateTimeField(null=True)

    # The riskiest branch that is still open. Null once the thread has gone quiet.
    risk = models.FloatField(null=True)
    curve = models.JSONField(default=list)
    turned_by = models.ForeignKey(Comment, models.SET_NULL, null=True, related_name="+")

    # The first derailment that a warning preceded, and by how many comments.
    first_warning = models.ForeignKey(Comment, models.SET_NULL, null=True, related_name="+")
    lead = models.PositiveSmallIntegerField(null=True)

    # Calm comments that got a reply, with and without a warning, and how many of each then derailed.
    warned = models.PositiveIntegerField(default=0)
    warned_derailed = models.PositiveIntegerField(default=0)
    unwarned = models.PositiveIntegerField(default=0)
    unwarned_derailed = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["thread"], condition=Q(changes__gt=0), name="outlook_changed"),
            models.Index(fields=["community", "risk"], name="outlook_by_risk"),
            models.Index(fields=["community", "collaborative"], name="outlook_by_collaboration"),
            models.Index(fields=["community", "active_at"], name="outlook_by_activity"),
            models.Index(fields=["active_at"], condition=Q(risk__isnull=False), name="outlook_watched"),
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
