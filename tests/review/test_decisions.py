from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from ml import conversation
from moderation.actions.decisions import decide
from moderation.actions.threads import store_threads
from moderation.models import AuditEntry, Comment, Decision, Delivery, Role, Webhook
from tests.factories import make_comment, make_community, make_thread, make_user
from tests.review.support import TOXIC, seen, send, state_of, words_of


def signed_in(name, community, **fields):
    client = Client()
    client.force_login(make_user(name, community, **fields))
    return client


def test_a_removal_is_stored_with_its_rule_who_and_when_and_outlives_the_rule(client, moderator, thread):
    comment, rule = make_comment(thread, scores=TOXIC), thread.community.rules.get(number=2)
    before = timezone.now()
    assert (
        send(client, [comment], f"remove:{rule.pk}", note="Second time").json()["message"]
        == "Removed under rule 2."
    )
    rule.delete()
    decision = Decision.objects.get()
    assert (decision.by, decision.reasons) == (moderator, ["toxic"]) and decision.at >= before
    assert AuditEntry.objects.get().action == "decision.remove"
    page = words_of(client.get(f"/threads/{thread.pk}/"))
    assert "Removed under rule 2 (Stay on topic) by mira" in page and "Second time" in page


def test_two_moderators_at_once_make_one_decision_and_one_webhook(transactional_db):
    comment = make_comment(scores=TOXIC)
    community = comment.thread.community
    Webhook.objects.create(community=community, url="https://example.com/", events=[Webhook.Event.DECIDED])
    clients = {"keep": signed_in("mira", community), "remove": signed_in("noor", community)}
    name, together = seen(comment), Barrier(2)

    def press(decision):
        together.wait()
        try:
            return send(clients[decision], [name], decision).json()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        (lost,) = (reply for reply in pool.map(press, clients) if reply["refused"])
    winner = Decision.objects.get()
    assert Delivery.objects.count() == 1
    assert lost["message"] == f"{winner.by} has already {str(winner).lower()} that comment."


def test_nobody_decides_a_text_they_have_not_seen(client, thread):
    comment = make_comment(thread, scores=TOXIC)
    as_read = seen(comment)
    Comment.objects.update(text="Something worse", edited_at=timezone.now())
    assert "changed while you were reading" in send(client, [as_read]).json()["message"]
    assert not Decision.objects.exists()


def test_an_escalation_gives_way_to_someone_who_saw_it_and_returns_on_undo(client, thread):
    comment, other = make_comment(thread, scores=TOXIC), signed_in("noor", thread.community)
    before_escalation = seen(comment)
    send(client, [comment], "escalate")
    assert send(other, [before_escalation]).json()["message"] == "mira has already escalated that comment."
    batch = send(other, [comment], "remove").json()["batch"]
    assert state_of(comment) == "removed"
    other.post("/decisions/undo/", {"batch": batch})
    assert state_of(comment) == "escalated"


def test_undo_restores_a_comments_place_and_a_second_undo_spares_a_later_decision(client, thread):
    flagged, calm = make_comment(thread, scores=TOXIC), make_comment(thread, scores={})
    queued_at = flagged.item.queued_at
    batch = send(client, [flagged, calm], "remove").json()["batch"]
    client.post("/decisions/undo/", {"batch": batch})
    flagged.item.refresh_from_db()
    assert (flagged.item.state, flagged.item.queued_at, state_of(calm)) == ("waiting", queued_at, None)
    send(client, [flagged])
    assert "nothing was undone" in client.post("/decisions/undo/", {"batch": batch}).json()["message"]
    assert state_of(flagged) == "kept"


def test_a_colleague_may_undo_one_decision_but_a_viewer_nothing(client, thread):
    comment = make_comment(thread, scores=TOXIC)
    send(client, [comment])
    request = {"decision": Decision.objects.get().pk}
    viewer = signed_in("vic", thread.community, role=Role.VIEWER)
    assert viewer.post("/decisions/undo/", request).status_code == send(viewer, [comment]).status_code == 403
    signed_in("noor", thread.community).post("/decisions/undo/", request)
    assert (state_of(comment), Decision.objects.get().undone_by.username) == ("waiting", "noor")


@pytest.mark.parametrize(
    ("text", "stored"), [("nice try \ud83d", "nice try \ufffd"), ("a\0b", "a\ufffdb")], ids=str.__len__
)
def test_characters_that_databases_refuse_are_decidable_as_comment_and_note(
    client, moderator, community, text, stored
):
    store_threads([conversation.Thread(comments=[conversation.Comment(text=text)])], community=community)
    comment = Comment.objects.get()
    decide(moderator, [comment], "remove", note=text)
    assert (comment.text, Decision.objects.get().note) == (stored, stored)
    assert client.get(f"/threads/{comment.thread_id}/").text.count(stored) == 2


def test_bad_requests_are_refused_and_decide_nothing(client, moderator, thread):
    comment, second = make_comment(thread, scores=TOXIC), make_community()
    second.memberships.create(user=moderator, role=Role.MODERATOR)
    outside = make_comment(make_thread(), scores=TOXIC)
    replies = [
        send(client, [comment], "banish"),
        send(client, [comment], f"remove:{second.rules.first().pk}"),
        send(client, [comment], note="x" * 2001),
        send(client, ["9" * 30]),
        send(client, []),
        send(client, [comment, outside]),
    ]
    assert [reply.status_code for reply in replies] == [400, 400, 400, 400, 400, 404]
    assert not Decision.objects.exists()
