from django.db import models
from django.utils import timezone

from moderation.models.thread import Thread


class Comment(models.Model):
    class Scoring(models.IntegerChoices):
        WAITING = 0
        SCORED = 1
        FAILED = 2

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="comments", db_index=False)
    external_id = models.CharField(max_length=500)
    # By the platform's id, since a parent may arrive later or never.
    parent_external_id = models.CharField(max_length=500, blank=True)
    position = models.PositiveIntegerField()
    author = models.CharField(max_length=500, blank=True)
    text = models.TextField(blank=True)
    votes = models.IntegerField(null=True)
    deleted = models.BooleanField(default=False)
    created_at = models.DateTimeField(null=True)
    imported_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True)
    # Rises whenever what the models read changes, so that a stale score is never saved.
    revision = models.PositiveIntegerField(default=1)
    scoring = models.PositiveSmallIntegerField(choices=Scoring, default=Scoring.WAITING)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["thread", "external_id"], name="one_comment_per_id")]
        indexes = [
            models.Index(fields=["thread", "position"], name="comments_in_order"),
            models.Index(fields=["thread", "parent_external_id"], name="comments_by_parent"),
            models.Index(fields=["author", "-id", "thread"], name="comments_by_author"),
            models.Index(
                fields=["thread", "position"], condition=models.Q(scoring=0), name="waiting_comments"
            ),
        ]

    def __str__(self) -> str:
        return self.external_id


class EarlierText(models.Model):
    """What a comment said before an edit."""

    comment = models.ForeignKey(Comment, models.CASCADE, related_name="earlier_texts")
    text = models.TextField(blank=True)
    replaced_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Earlier text of {self.comment_id}"
