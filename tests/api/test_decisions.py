import json

import pytest

from moderation.actions.decisions import decide
from moderation.models import AuditEntry, Decision
from tests.factories import make_user


@pytest.fixture
def path(flagged):
    return f"comments/{flagged.pk}/decisions/"


def test_a_decision_carries_its_rule_and_the_tokens_name(api, path):
    reply = api.send(path, json.dumps({"action": "remove", "rule": 1, "note": "a\0b \ud83d"}))
    decision = reply.json()
    assert (reply.status_code, decision["rule_title"], decision["note"]) == (
        201,
        "Be civil",
        "a\ufffdb \ufffd",
    )
    assert decision["by"].startswith("token:site")
    assert AuditEntry.objects.get(action="decision.remove").actor.token.name == "site"
    assert list(api.walk("decisions/")) == list(api.walk(path)) == [decision]


def test_deciding_twice_makes_one_decision_and_one_event(api, path, webhook):
    replies = [api.post(path, {"action": "remove"}) for _ in range(2)]
    assert [reply.status_code for reply in replies] == [201, 200]
    assert replies[0].json() == replies[1].json()
    assert webhook.deliveries.count() == 1


def test_the_second_to_decide_hears_who_was_first(api, pics, flagged, path):
    decide(make_user("mod", pics), [flagged], "keep")
    reply = api.post(path, {"action": "remove"})
    assert reply.status_code == 409
    assert "Kept by mod" in reply.json()["error"]["message"]


def test_a_comment_edited_since_it_was_read_is_not_decided(api, thread, flagged, path):
    stamp = api.get(f"comments/{flagged.pk}/").json()["stamp"]
    edited = api.post(f"threads/{thread.pk}/comments/", {"id": "c1", "text": "Sorry"}).json()
    assert api.post(path, {"action": "remove", "stamp": stamp}).status_code == 409
    assert api.post(path, {"action": "keep", "stamp": edited["stamp"]}).status_code == 201


@pytest.mark.parametrize(
    "body",
    [{}, {"action": "ban"}, {"action": "keep", "rule": 1}, {"action": "keep", "rules": 1}]
    + [{"action": "remove", "rule": number} for number in (0, 99, 10**30)],
)
def test_a_faulty_decision_decides_nothing(api, path, body):
    assert api.post(path, body).status_code == 400
    assert not Decision.objects.exists()


def test_undoing_twice_reverses_once_and_returns_the_comment_to_the_queue(api, flagged, path, webhook):
    undo = api.post(path, {"action": "remove"}).json()["api_url"] + "undo/"
    assert [api.post(undo).json()["standing"] for _ in range(2)] == [False, False]
    assert [each["key"] for each in api.walk("queue/")] == [flagged.pk]
    assert webhook.deliveries.filter(event="decision.reversed").count() == 1


def test_a_replaced_decision_cannot_be_undone(api, path):
    escalation = api.post(path, {"action": "escalate"}).json()
    api.post(path, {"action": "remove"})
    assert api.post(escalation["api_url"] + "undo/").status_code == 409


def test_decisions_are_listed_from_a_time(api, path):
    api.post(path, {"action": "escalate"})
    since = api.post(path, {"action": "remove"}).json()["at"]
    assert [each["action"] for each in api.walk(f"decisions/?since={since}")] == ["remove"]
