from django.conf import settings
from django.db import models


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may."""

    VIEWER = 1
    MODERATOR = 2
    ADMIN = 3


class Community(models.Model):
    name = models.CharField(max_length=200, unique=True)
    # Only the thresholds that an admin has moved; the model's own stand for the rest.
    thresholds = models.JSONField(default=dict, blank=True)
    muted_reasons = models.JSONField(default=list, blank=True)
    trusted_authors = models.JSONField(default=list, blank=True)
    fetch_images = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    community = models.ForeignKey(Community, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["community", "user"], name="one_role_per_community")]

    def __str__(self) -> str:
        return f"{self.user} in {self.community}"


class Rule(models.Model):
    """Decisions keep their own copy of the number and title, so a rule can be rewritten or deleted."""

    class Implies(models.TextChoices):
        TOXIC = "toxic", "Toxic"
        HARM = "harm", "Harm (level 2 or 3)"
        THREAT = "threat", "Threat (level 3)"
        SPAM = "spam", "Spam"
        OFF_TOPIC = "off_topic", "Off topic"
        NEW_TOPIC = "new_topic", "New topic"

    community = models.ForeignKey(Community, models.CASCADE, related_name="rules")
    number = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=200)
    implied_label = models.CharField(max_length=20, choices=Implies, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["community", "number"], name="one_rule_per_number")]

    def __str__(self) -> str:
        return f"{self.number}. {self.title}"
