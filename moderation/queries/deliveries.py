from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from moderation.models import Delivery


def ready_deliveries() -> QuerySet[Delivery]:
    """Due, unclaimed and first in line for their comment.

    The newest come first, so that a decision does not wait behind the flags of a bulk import.
    """
    now = timezone.now()
    ahead = Delivery.objects.filter(
        webhook=OuterRef("webhook"), comment_key=OuterRef("comment_key"), pk__lt=OuterRef("pk")
    ).exclude(state=Delivery.State.DELIVERED)
    due = Delivery.objects.filter(
        state=Delivery.State.PENDING, due_at__lte=now, webhook__resting_until__lte=now
    )
    return due.exclude(claimed_until__gt=now).filter(~Exists(ahead)).order_by("-due_at")
