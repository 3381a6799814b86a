from django.db import models

from moderation.models.community import Community


class Erasure(models.Model):
    """The platform's ids of what was erased, so that importing it again does not bring it back."""

    class Part(models.TextChoices):
        THREAD = "thread"
        POST = "post"
        COMMENT = "comment"

    community = models.ForeignKey(Community, models.CASCADE, related_name="+", db_index=False)
    source = models.CharField(max_length=200)
    thread_external_id = models.CharField(max_length=500)
    part = models.CharField(max_length=10, choices=Part)
    comment_external_id = models.CharField(max_length=500, blank=True)
    # Tells an erased thread from another forum's thread of the same id.
    posted_at = models.DateTimeField(null=True)
    # Whether the worker has cleared the traces out of the database's own files.
    scrubbed = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["community", "thread_external_id"], name="erasures_by_thread"),
            models.Index(fields=["id"], condition=models.Q(scrubbed=False), name="erasures_to_scrub"),
        ]

    def __str__(self) -> str:
        return f"Erased {self.part}"
