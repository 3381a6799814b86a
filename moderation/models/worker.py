"""The workers, and what they have in hand. What is left to score is `Comment.scoring`."""

from django.db import models
from django.utils import timezone

from moderation.models.comment import Comment
from moderation.models.community import Community


class Worker(models.Model):
    """A running worker process, which renews its row every few seconds."""

    name = models.CharField(max_length=300, unique=True)
    queues = models.JSONField(default=list)
    started_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)
    # Why it cannot score yet, for people; blank once the models are loaded.
    holdup = models.TextField(blank=True)
    busy = models.BooleanField(default=False)
    scored = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return self.name


class Job(models.Model):
    """Work on one comment that is hurried, claimed by a worker, or an explanation still to make."""

    class Kind(models.TextChoices):
        SCORE = "score"
        EXPLAIN = "explain"

    comment = models.ForeignKey(Comment, models.CASCADE, related_name="jobs", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    # Set while a person or a platform is waiting for it.
    wanted_at = models.DateTimeField(null=True)
    severity = models.PositiveSmallIntegerField(default=0)
    claimed_by = models.CharField(max_length=300, blank=True)
    # How many workers died with it in hand.
    deaths = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["comment", "kind"], name="one_job_per_kind")]
        indexes = [
            models.Index(fields=["claimed_by", "kind", "wanted_at"], name="jobs_wanted"),
            models.Index(fields=["claimed_by", "kind", "-severity"], name="jobs_worst_first"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} comment {self.comment_id}"


class Rescoring(models.Model):
    """A community whose open cases are being scored again, newest thread first."""

    community = models.OneToOneField(Community, models.CASCADE, primary_key=True, related_name="rescoring")
    below_thread = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"Rescoring of community {self.pk}"
