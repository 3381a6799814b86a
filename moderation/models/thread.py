from django.db import models
from django.utils import timezone

from moderation.models.community import Community


class Thread(models.Model):
    community = models.ForeignKey(Community, models.CASCADE, related_name="threads")
    source = models.CharField(max_length=200)
    external_id = models.CharField(max_length=500)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    author = models.CharField(max_length=500, blank=True)
    url = models.TextField(blank=True)
    created_at = models.DateTimeField(null=True)
    imported_at = models.DateTimeField(default=timezone.now)
    flat = models.BooleanField(default=False)
    is_example = models.BooleanField(default=False)
    comment_count = models.PositiveIntegerField(default=0)
    # What the platform says the thread holds; exports are often partial.
    expected_comments = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["community", "source", "external_id"], name="one_thread_per_id")
        ]

    def __str__(self) -> str:
        return self.title or "Untitled thread"
