from django.db import models

from moderation.models.comment import Comment
from moderation.models.thread import Thread


class Image(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    file = models.FileField(upload_to="images")
    thumbnail = models.FileField(upload_to="thumbnails")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    caption = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.digest


class Attachment(models.Model):
    """An image that a post or a comment names. Without `image`, it is missing."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="attachments")
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="attachments")
    reference = models.TextField()
    image = models.ForeignKey(Image, models.SET_NULL, null=True, related_name="attachments")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.reference
