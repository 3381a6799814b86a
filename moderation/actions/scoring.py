"""Asking for scores again."""

from django.db import transaction
from django.db.models import Max

from moderation.models import Community, Rescoring
from moderation.wake import wake_scoring


@transaction.atomic
def rescore(community: Community) -> None:
    """Scores the threads of its open cases again, in the background. Decided comments keep their scores."""
    newest = community.threads.aggregate(pk=Max("pk", default=0))["pk"]
    Rescoring.objects.update_or_create(community=community, defaults={"below_thread": newest + 1})
    wake_scoring()
