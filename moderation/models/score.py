from collections.abc import Sequence

from django.db import models
from django.utils import timezone

from ml.conversation import REASONS, CommentScores
from moderation.models.comment import Comment
from moderation.models.thread import Thread

FLAGGING = (*REASONS, "harm_levels", "targets")
MEASURES = ("derailed", *FLAGGING, "forecast", "attack_forecast")


class CommentScore(models.Model):
    """A comment's current scores, named as in ml.conversation.CommentScores. Null could not be judged."""

    comment = models.OneToOneField(Comment, models.CASCADE, primary_key=True, related_name="score")
    model = models.CharField(max_length=100)
    scored_at = models.DateTimeField(default=timezone.now)
    derailed = models.FloatField(null=True)
    off_topic = models.FloatField(null=True)
    new_topic = models.FloatField(null=True)
    spam = models.FloatField(null=True)
    toxic = models.FloatField(null=True)
    harm_levels = models.JSONField(null=True)
    targets = models.JSONField(null=True)
    forecast = models.JSONField(null=True)
    attack_forecast = models.FloatField(null=True)
    explanation = models.JSONField(null=True)
    context = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Scores of comment {self.pk}"

    def as_scores(self, name: str = "", measures: Sequence[str] = MEASURES) -> CommentScores:
        return CommentScores(id=name, **{measure: getattr(self, measure) for measure in measures})


class ThreadScore(models.Model):
    thread = models.OneToOneField(Thread, models.CASCADE, primary_key=True, related_name="score")
    model = models.CharField(max_length=100)
    scored_at = models.DateTimeField(default=timezone.now)
    collaborative = models.FloatField(null=True, db_index=True)
    behaviours = models.JSONField(null=True)
    evidence = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Scores of thread {self.pk}"


class CommentState(models.Model):
    """All that a reply needs of a comment, so that the models never read it twice. Only a cache."""

    comment = models.OneToOneField(Comment, models.CASCADE, primary_key=True, related_name="state")
    model = models.CharField(max_length=100)
    revision = models.PositiveIntegerField()
    value = models.BinaryField()

    def __str__(self) -> str:
        return f"State of comment {self.pk}"


class ThreadState(models.Model):
    """The same for a post, and whether the thread's own scores lag behind its comments."""

    thread = models.OneToOneField(Thread, models.CASCADE, primary_key=True, related_name="state")
    model = models.CharField(max_length=100)
    revision = models.PositiveIntegerField()
    value = models.BinaryField()
    # When the thread's own scores are next to be made; null while they take in every comment.
    due_at = models.DateTimeField(null=True, db_index=True)
    changes = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"State of thread {self.pk}"


class ScoringFailure(models.Model):
    """Why a comment is `Scoring.FAILED`."""

    comment = models.OneToOneField(Comment, models.CASCADE, primary_key=True, related_name="failure")
    reason = models.CharField(max_length=200)
    count = models.PositiveSmallIntegerField(default=1)
    retry_at = models.DateTimeField(null=True, db_index=True)

    def __str__(self) -> str:
        return self.reason
