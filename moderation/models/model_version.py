from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from moderation.models.community import Community


class ModelVersion(models.Model):
    """One retraining run, and the adapter that it made for one community."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        TRAINING = "training"
        READY = "ready"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (Status.WAITING, Status.TRAINING)

    community = models.ForeignKey(Community, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    # Nobody, when the schedule started it.
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    # Each claim raises `attempt`, so a worker that was given up for dead can write nothing.
    attempt = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=200, blank=True)
    woken_at = models.DateTimeField(default=timezone.now)
    progress = models.FloatField(default=0)
    losses = models.JSONField(default=list)
    error = models.TextField(blank=True)

    base_version = models.CharField(max_length=100, blank=True)
    # The adapter's files as one ZIP, in the same storage as the images.
    file = models.FileField(upload_to="adapters", blank=True)
    trained_on = models.PositiveIntegerField(default=0)
    comparison = models.JSONField(null=True)
    # In both, no version means the shipped model.
    compared_with = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    replaced = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    active = models.BooleanField(default=False)
    promoted_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["community", "number"], name="one_version_per_number"),
            models.UniqueConstraint(
                fields=["community"], condition=Q(active=True), name="one_active_version"
            ),
            models.UniqueConstraint(
                fields=["community"],
                condition=Q(status__in=["waiting", "training"]),
                name="one_run_at_a_time",
            ),
        ]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @property
    def name(self) -> str:
        """What its scores are signed with, after the shipped model's version."""
        return f"c{self.community_id}.v{self.number}"


class RetrainingSchedule(models.Model):
    class Interval(models.IntegerChoices):
        DAILY = 1, "Every day"
        WEEKLY = 7, "Every week"
        MONTHLY = 30, "Every 30 days"

    community = models.OneToOneField(Community, models.CASCADE, primary_key=True, related_name="schedule")
    days = models.PositiveSmallIntegerField(choices=Interval)

    def __str__(self) -> str:
        return self.get_days_display()
