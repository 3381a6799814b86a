from django.db import models

from moderation.models.comment import Comment
from moderation.models.thread import Thread


class Image(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    # Of the file as it came, so that a second import need not decode it again.
    original_digest = models.CharField(max_length=64, db_index=True)
    file = models.FileField(upload_to="images")
    thumbnail = models.FileField(upload_to="thumbnails")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    caption = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=models.Q(caption=""), name="uncaptioned_images")]

    def __str__(self) -> str:
        return self.digest


class Attachment(models.Model):
    """An image that a post or a comment names. Without `image`, it is missing."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="attachments")
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="attachments")
    reference = models.TextField()
    image = models.ForeignKey(Image, models.SET_NULL, null=True, related_name="attachments")
    # Why it is missing, for people.
    problem = models.CharField(max_length=500, blank=True)
    wanted = models.BooleanField(default=False)
    claimed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["id"], condition=models.Q(wanted=True), name="images_to_fetch")]

    def __str__(self) -> str:
        return self.reference
