from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from moderation.models.comment import Comment
from moderation.models.community import Community
from moderation.models.thread import Thread

# None is "can't tell". A list is the harm levels that are possible, or imported spans.
Answer = bool | int | list[int] | list[list[int]] | None
Answers = dict[str, Answer]


class Label(models.Model):
    """What one source says of a comment or, without one, of the thread."""

    class Origin(models.TextChoices):
        GIVEN = "given"
        IMPLIED = "implied"
        IMPORTED = "imported"
        SETTLED = "settled"

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="labels")
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="labels")
    origin = models.CharField(max_length=10, choices=Origin)
    # With an index here, SQLite would search a person's many labels rather than a comment's few.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    answers = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)
    # The text was edited since, so the answers are kept but count for nothing.
    outdated = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["comment", "user"],
                condition=Q(origin="given", outdated=False),
                name="one_label_per_person_and_comment",
            ),
            models.UniqueConstraint(
                fields=["thread", "user"],
                condition=Q(origin="given", outdated=False, comment=None),
                name="one_label_per_person_and_thread",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_origin_display()} label {self.pk}"


class Consensus(models.Model):
    """The answers that stand for one item. Derived from its labels, whenever they change."""

    class Use(models.TextChoices):
        TRAINING = "training"
        HELD_OUT = "held_out"
        NONE = "none"

    community = models.ForeignKey(Community, models.CASCADE, related_name="consensuses", db_index=False)
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="consensuses")
    comment = models.OneToOneField(Comment, models.CASCADE, null=True, related_name="consensus")
    answers = models.JSONField(default=dict)
    # For each question that several people answered, what each of them said.
    votes = models.JSONField(null=True)
    disputed = models.BooleanField(default=False)
    # Whether a moderator here, rather than only a file, has labelled it.
    by_people = models.BooleanField(default=False)
    use = models.CharField(max_length=10, choices=Use)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["thread"], condition=Q(comment=None), name="one_consensus_per_thread"
            )
        ]
        indexes = [
            models.Index(
                fields=["community", "-at"], condition=Q(votes__isnull=False), name="consensus_shared"
            ),
            models.Index(fields=["community", "use", "-at"], name="consensus_by_use"),
            models.Index(fields=["community", "-at"], condition=Q(disputed=True), name="consensus_disputed"),
            models.Index(
                fields=["community", "-at"], condition=Q(by_people=True), name="consensus_by_people"
            ),
        ]

    def __str__(self) -> str:
        return f"Consensus {self.pk}"


class LabelRequest(models.Model):
    """A place in the labelling queue."""

    class Purpose(models.TextChoices):
        DOUBT = "doubt"
        RANDOM = "random"
        SECOND_OPINION = "second_opinion"

    community = models.ForeignKey(Community, models.CASCADE, related_name="label_requests", db_index=False)
    comment = models.ForeignKey(Comment, models.CASCADE, related_name="label_requests")
    purpose = models.CharField(max_length=20, choices=Purpose)
    # A second opinion has nobody until someone gives it.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+", db_index=False
    )
    closed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["community", "closed_at"], name="label_requests_open"),
            models.Index(fields=["community", "purpose", "-closed_at"], name="label_requests_closed"),
        ]

    def __str__(self) -> str:
        return f"Request to label comment {self.comment_id}"
