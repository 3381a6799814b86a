from django.db import models
from django.utils import timezone

from moderation.models.community import Community


class Thread(models.Model):
    community = models.ForeignKey(Community, models.CASCADE, related_name="threads")
    source = models.CharField(max_length=200)
    external_id = models.CharField(max_length=500)
    title = models.TextField(blank=True)
    # Names a thread that has no post, such as a chat channel. The models never read it.
    label = models.CharField(max_length=500, blank=True)
    text = models.TextField(blank=True)
    author = models.CharField(max_length=500, blank=True)
    url = models.TextField(blank=True)
    created_at = models.DateTimeField(null=True)
    imported_at = models.DateTimeField(default=timezone.now)
    flat = models.BooleanField(default=False)
    # Rises whenever what the models read of the post changes.
    revision = models.PositiveIntegerField(default=1)
    # Rises whenever a stored comment may have changed its parent or its place.
    rearrangements = models.PositiveIntegerField(default=0)
    is_example = models.BooleanField(default=False)
    comment_count = models.PositiveIntegerField(default=0)
    # What the platform says the thread holds; exports are often partial.
    expected_comments = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["external_id", "source", "community"], name="one_thread_per_id")
        ]
        indexes = [
            models.Index(fields=["community", "author"], name="threads_by_author"),
            models.Index(fields=["community"], condition=models.Q(is_example=True), name="example_threads"),
        ]

    def __str__(self) -> str:
        return self.title or self.label or "Untitled thread"
