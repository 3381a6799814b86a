"""A delivery's life on the worker: claimed, then delivered, put off or given up."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from moderation.models import Delivery, Webhook
from moderation.queries.deliveries import ready_deliveries

BACK_OFF = [
    *(timedelta(seconds=seconds) for seconds in (5, 30)),
    *(timedelta(minutes=minutes) for minutes in (2, 10, 30)),
    *(timedelta(hours=hours) for hours in (1, 3, 8, 12, 24, 24)),
]
# A failing receiver takes at most a fifth of a worker's time.
REST_PER_SECOND_LOST = 4
DELIVERED_KEPT_FOR = timedelta(days=30)


def claim_delivery() -> Delivery | None:
    while (delivery := ready_deliveries().select_related("webhook").first()) is not None:
        untouched = Delivery.objects.filter(
            pk=delivery.pk, claimed_until=delivery.claimed_until, attempted_at=delivery.attempted_at
        )
        delivery.claimed_until = timezone.now() + timedelta(seconds=settings.WORKER_SILENCE)
        if untouched.update(claimed_until=delivery.claimed_until):
            return delivery
    return None


def save_delivered(delivery: Delivery, outcome: str) -> None:
    _save_attempt(delivery, outcome, state=Delivery.State.DELIVERED)


@transaction.atomic
def save_undelivered(delivery: Delivery, outcome: str, seconds_lost: float) -> None:
    now = timezone.now()
    rest = timedelta(seconds=REST_PER_SECOND_LOST * int(seconds_lost))
    Webhook.objects.filter(pk=delivery.webhook_id).update(resting_until=now + rest)
    if delivery.attempts < len(BACK_OFF):
        _save_attempt(delivery, outcome, due_at=now + BACK_OFF[delivery.attempts])
    elif _save_attempt(delivery, outcome, state=Delivery.State.FAILED):
        _behind(delivery).update(state=Delivery.State.FAILED, outcome="Held back by an earlier event")


def forget_old_deliveries() -> None:
    old = Delivery.objects.filter(
        state=Delivery.State.DELIVERED, due_at__lt=timezone.now() - DELIVERED_KEPT_FOR
    )
    if keys := list(old.values_list("pk", flat=True)[:5000]):
        old.filter(pk__in=keys).delete()


def _save_attempt(delivery: Delivery, outcome: str, **changes: object) -> int:
    # A resend, or another worker once the claim has run out, takes the row away from this attempt.
    return Delivery.objects.filter(pk=delivery.pk, claimed_until=delivery.claimed_until).update(
        claimed_until=None,
        attempts=F("attempts") + 1,
        attempted_at=timezone.now(),
        outcome=outcome[:200],
        **changes,
    )


def _behind(delivery: Delivery) -> QuerySet[Delivery]:
    return delivery.webhook.deliveries.filter(comment_key=delivery.comment_key, pk__gt=delivery.pk)
