"""Saves what a community's platform must be told. Sending is the worker's job."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation.actions.audit import record
from moderation.models import Comment, Community, Delivery, Webhook
from moderation.models.webhook import new_webhook_secret
from moderation.wake import wake

SEND_TASK = "moderation.tasks.webhooks.send_webhooks"
BATCH = 500


def announce(community_id: int, event: Webhook.Event, details: Mapping[int, Mapping[str, object]]) -> None:
    """Call inside the transaction that makes the change, with each comment's key and its JSON details."""
    if not details:
        return
    webhooks = [hook for hook in Webhook.objects.filter(community_id=community_id) if event in hook.events]
    if not webhooks:
        return
    keys = list(details)
    for start in range(0, len(keys), BATCH):
        _save_deliveries(webhooks, event, {key: details[key] for key in keys[start : start + BATCH]})
    wake(SEND_TASK)


def _save_deliveries(
    webhooks: list[Webhook], event: Webhook.Event, details: Mapping[int, Mapping[str, object]]
) -> None:
    # News never overtakes a comment's earlier events, so any that are stuck get another chance now.
    earlier = Delivery.objects.filter(webhook__in=webhooks, comment_key__in=details)
    if stuck := [pk for pk, state in earlier.values_list("pk", "state") if state != Delivery.State.DELIVERED]:
        _retry(Delivery.objects.filter(pk__in=stuck).exclude(state=Delivery.State.DELIVERED))

    comments = Comment.objects.filter(pk__in=details, thread__is_example=False).values_list(
        "pk", "external_id", "thread_id", "thread__external_id", "thread__source", "thread__community__name"
    )
    Delivery.objects.bulk_create(
        Delivery(
            webhook=webhook,
            comment_key=key,
            event=event,
            data={
                "community": community,
                "source": source,
                "thread_id": thread_id,
                "thread_key": thread_key,
                "comment_id": comment_id,
                "comment_key": key,
                **details[key],
            },
        )
        for key, comment_id, thread_key, thread_id, source, community in comments
        for webhook in webhooks
    )


@transaction.atomic
def add_webhook(actor: User, community: Community, url: str, events: list[str]) -> Webhook:
    webhook = Webhook.objects.create(community=community, url=url, events=events)
    record(actor, community, "webhook.added", f"Added a webhook to {webhook.host}", events=events)
    return webhook


@transaction.atomic
def change_webhook(actor: User, webhook: Webhook, url: str, events: list[str]) -> None:
    webhook.url, webhook.events = url, events
    webhook.save(update_fields=["url", "events"])
    record(
        actor, webhook.community, "webhook.changed", f"Changed the webhook to {webhook.host}", events=events
    )


@transaction.atomic
def replace_secret(actor: User, webhook: Webhook) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(secret=new_webhook_secret())
    record(
        actor, webhook.community, "webhook.changed", f"Replaced the secret of the webhook to {webhook.host}"
    )


@transaction.atomic
def remove_webhook(actor: User, webhook: Webhook) -> None:
    record(actor, webhook.community, "webhook.removed", f"Removed the webhook to {webhook.host}")
    webhook.delete()


@transaction.atomic
def resend(actor: User, delivery: Delivery) -> int:
    """The comment's later events follow it again, so that the receiver ends on the latest."""
    same_comment = delivery.webhook.deliveries.filter(comment_key=delivery.comment_key)
    same_comment.filter(pk__gte=delivery.pk).update(state=Delivery.State.PENDING, claimed_until=None)
    return _resend(actor, delivery.webhook, same_comment)


@transaction.atomic
def resend_undelivered(actor: User, webhook: Webhook) -> int:
    return _resend(actor, webhook, webhook.deliveries.all())


def _resend(actor: User, webhook: Webhook, deliveries: QuerySet[Delivery]) -> int:
    count = _retry(deliveries.filter(state__in=[Delivery.State.PENDING, Delivery.State.FAILED]))
    Webhook.objects.filter(pk=webhook.pk).update(resting_until=timezone.now())
    record(actor, webhook.community, "webhook.resent", f"Sent events to {webhook.host} again", count=count)
    wake(SEND_TASK)
    return count


def _retry(deliveries: QuerySet[Delivery]) -> int:
    return deliveries.update(state=Delivery.State.PENDING, due_at=timezone.now(), attempts=0)
