from django.conf import settings
from django.db import models
from django.utils import timezone

from moderation.models.community import Community


class Upload(models.Model):
    """Files on their way in. They are deleted as soon as the upload ends, however it ends."""

    class State(models.TextChoices):
        READING = "reading", "Reading"
        QUESTION = "question", "Needs your help"
        PREVIEW = "preview", "Ready to import"
        IMPORTING = "importing", "Importing"
        DONE = "done", "Imported"
        FAILED = "failed", "Could not be read"
        DISCARDED = "discarded", "Discarded"

    BUSY = (State.READING, State.IMPORTING)
    UNDECIDED = (State.QUESTION, State.PREVIEW)

    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="uploads")
    created_at = models.DateTimeField(default=timezone.now)
    names = models.JSONField(default=list)
    # The names in storage, in the same order. Empty once the files are deleted.
    files = models.JSONField(default=list)
    state = models.CharField(max_length=20, choices=State, default=State.READING, db_index=True)
    # Null sends each thread to the community that its file names.
    community = models.ForeignKey(Community, models.CASCADE, null=True, related_name="uploads")
    only = models.JSONField(default=list)
    columns = models.JSONField(default=dict)
    dates = models.CharField(max_length=20, blank=True)
    fetch_images = models.BooleanField(default=False)

    worker = models.CharField(max_length=300, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    report = models.JSONField(default=dict)
    # Holds users' words, so it goes when the files do.
    preview = models.JSONField(default=dict)

    def __str__(self) -> str:
        more = len(self.names) - 2
        return ", ".join(self.names[:2]) + (f" and {more} more" if more > 0 else "")
