import base64
import hmac
import time
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from moderation.actions import webhooks
from moderation.actions.decisions import decide, undo
from moderation.actions.deliveries import BACK_OFF, claim_delivery, save_delivered, save_undelivered
from moderation.models import Delivery, Webhook
from moderation.tasks.webhooks import send_webhooks, wake_overdue
from tests.factories import make_comment, make_thread, make_user


@pytest.fixture
def moderator(pics):
    return make_user("mod", pics)


@pytest.fixture
def three_events(webhook, flagged, moderator):
    undo(moderator, decide(moderator, [flagged], "remove").made)
    return ["comment.flagged", "decision.made", "decision.reversed"]


def send_when_due():
    Delivery.objects.update(due_at=timezone.now())
    send_webhooks()


def give_up(receiver):
    receiver.status = 503
    for _ in range(len(BACK_OFF) + 1):
        send_when_due()
    receiver.status = 204


def heard(receiver):
    return [message["type"] for message in receiver.accepted]


def test_flags_decisions_and_reversals_reach_the_platform_through_the_broker(
    run_tasks, receiver, three_events
):
    run_tasks("errands")
    assert heard(receiver) == three_events
    flag, removal, reversal = (message["data"] for message in receiver.accepted)
    assert (flag["community"], flag["thread_id"], flag["comment_id"]) == ("pics", "t1", "c1")
    assert (flag["flags"], removal["action"], removal["by"]) == (["toxic"], "remove", "mod")
    assert reversal["decision_key"] == removal["decision_key"]
    assert not any(b"clown" in body or b"ben" in body for _, body in receiver.requests)


def test_the_sweep_sends_what_a_lost_message_left(run_tasks, receiver, webhook):
    Delivery.objects.create(webhook=webhook, comment_key=1, event="decision.made", data={})
    wake_overdue()
    run_tasks("errands")
    assert heard(receiver) == ["decision.made"]


def test_the_signature_covers_the_id_the_time_and_the_body(receiver, webhook, flagged):
    send_webhooks()
    ((headers, body),) = receiver.requests
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    signature = hmac.digest(base64.b64decode(webhook.secret[6:]), signed, "sha256")
    assert headers["webhook-signature"] == "v1," + base64.b64encode(signature).decode()
    assert int(headers["webhook-timestamp"]) <= time.time()


def test_a_decision_that_is_rolled_back_is_never_announced(flagged, webhook, moderator):
    with transaction.atomic():
        decide(moderator, [flagged], "remove")
        assert Delivery.objects.count() == 1
        transaction.set_rollback(True)
    assert not Delivery.objects.exists()


def test_only_the_chosen_events_of_the_communitys_real_threads_are_sent(pics, thread, webhook, moderator):
    Webhook.objects.update(events=["decision.made"])
    homes = thread, make_thread(), make_thread(pics, is_example=True)
    comments = [make_comment(home, scores={"toxic": 0.999}) for home in homes]
    decide(moderator, comments, "remove")
    assert list(Delivery.objects.values_list("event", "comment_key")) == [("decision.made", comments[0].pk)]


@pytest.mark.parametrize("status", [302, 404, 500])
def test_a_refused_event_waits_longer_each_time_and_keeps_its_id(receiver, webhook, flagged, status):
    receiver.status = status
    for wait in BACK_OFF[:3]:
        send_when_due()
        delivery = Delivery.objects.get()
        assert (delivery.state, delivery.outcome) == ("pending", f"HTTP {status}")
        assert round((delivery.due_at - delivery.attempted_at) / wait) == 1
    assert [headers["webhook-id"] for headers, _ in receiver.requests] == [str(delivery.message_id)] * 3


def test_an_event_holds_back_its_own_comments_and_no_others(receiver, thread, three_events):
    receiver.status = 503
    send_webhooks()
    Delivery.objects.filter(attempts=1).update(due_at=timezone.now() + timedelta(hours=1))
    receiver.status = 204
    make_comment(thread, external_id="c2", scores={"spam": 0.999})
    send_webhooks()
    assert [message["data"]["comment_id"] for message in receiver.accepted] == ["c2"]
    send_when_due()
    assert heard(receiver)[1:] == three_events


def test_events_fail_together_and_are_resent_in_order(receiver, webhook, moderator, three_events):
    give_up(receiver)
    assert [delivery.state for delivery in Delivery.objects.all()] == ["failed"] * 3
    webhooks.resend(moderator, Delivery.objects.latest("pk"))
    send_webhooks()
    assert heard(receiver) == three_events


def test_a_new_decision_brings_the_failed_events_before_it(receiver, three_events, flagged, moderator):
    give_up(receiver)
    decide(moderator, [flagged], "keep")
    send_webhooks()
    assert heard(receiver) == [*three_events, "decision.made"]


def test_a_resent_removal_is_followed_by_its_reversal_again(receiver, moderator, three_events):
    send_webhooks()
    webhooks.resend(moderator, Delivery.objects.get(event="decision.made"))
    send_webhooks()
    assert heard(receiver)[3:] == three_events[1:]


def test_a_claim_keeps_other_workers_off_until_it_runs_out(receiver, three_events):
    abandoned = claim_delivery()
    assert claim_delivery() is None
    Delivery.objects.filter(pk=abandoned.pk).update(claimed_until=timezone.now())
    send_webhooks()
    save_delivered(abandoned, "Too late")
    assert heard(receiver) == three_events
    assert {delivery.outcome for delivery in Delivery.objects.all()} == {"HTTP 204"}


def test_a_receiver_that_hangs_is_given_a_rest(webhook, thread, flagged):
    make_comment(thread, scores={"spam": 0.999})
    save_undelivered(claim_delivery(), "No answer", seconds_lost=10)
    assert claim_delivery() is None


def test_a_private_address_gets_nothing_unless_the_operator_allows_it(receiver, webhook, flagged, settings):
    settings.WEBHOOK_NETWORKS = []
    send_webhooks()
    assert not receiver.requests
    assert "private address" in Delivery.objects.get().outcome


def test_a_removal_arrives_though_its_thread_was_erased_meanwhile(receiver, thread, three_events):
    thread.delete()
    send_webhooks()
    assert heard(receiver) == three_events


def test_only_delivered_events_are_forgotten_after_a_month(three_events):
    Delivery.objects.update(state="failed", due_at=timezone.now() - timedelta(days=31))
    Delivery.objects.filter(event="comment.flagged").update(state="delivered")
    wake_overdue()
    assert [delivery.event for delivery in Delivery.objects.order_by("pk")] == three_events[1:]
