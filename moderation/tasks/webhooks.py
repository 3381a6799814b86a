"""Sends webhooks, signed as the Standard Webhooks specification describes."""

import base64
import hmac
import json
import time

from celery import shared_task
from django.conf import settings

from moderation import network
from moderation.actions.deliveries import (
    claim_delivery,
    forget_old_deliveries,
    save_delivered,
    save_undelivered,
)
from moderation.actions.webhooks import SEND_TASK
from moderation.models import Delivery
from moderation.queries.deliveries import ready_deliveries
from moderation.wake import wake

ANSWER_SECONDS = 10
RUN_SECONDS = 3


@shared_task
def send_webhooks() -> None:
    stop_at = time.monotonic() + RUN_SECONDS
    while (delivery := claim_delivery()) is not None:
        send(delivery)
        if time.monotonic() > stop_at:
            wake(SEND_TASK)
            return


def wake_overdue() -> None:
    forget_old_deliveries()
    if ready_deliveries().exists():
        wake(SEND_TASK)


def send(delivery: Delivery) -> None:
    message = {
        "type": delivery.event,
        "timestamp": delivery.created_at.isoformat(),
        "sequence": delivery.pk,
        "data": delivery.data,
    }
    body = json.dumps(message).encode()
    headers = signed_headers(delivery.webhook.secret, str(delivery.message_id), int(time.time()), body)
    started = time.monotonic()
    try:
        reply = network.request(
            delivery.webhook.url,
            method="POST",
            body=body,
            headers={"Content-Type": "application/json", **headers},
            seconds=ANSWER_SECONDS,
            allowed=settings.WEBHOOK_NETWORKS,
        )
    except network.NetworkError as error:
        save_undelivered(delivery, str(error), time.monotonic() - started)
        return
    if 200 <= reply.status < 300:
        save_delivered(delivery, f"HTTP {reply.status}")
    else:
        save_undelivered(delivery, f"HTTP {reply.status}", time.monotonic() - started)


def signed_headers(secret: str, message_id: str, timestamp: int, body: bytes) -> dict[str, str]:
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": "v1," + base64.b64encode(signature).decode(),
    }
