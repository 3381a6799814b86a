import json

import pytest

from moderation.api.errors import Error
from moderation.models import Role
from tests.api.conftest import api_for


def failure(reply):
    return reply.status_code, Error.model_validate(reply.json()).error.code


@pytest.mark.parametrize(
    "body",
    ["{", b"\xff\xfe\xfd", "[" * 100_000, '{"id": ' + "9" * 5000 + "}"],
    ids=["cut short", "not text", "nested deeply", "huge number"],
)
def test_broken_json_is_a_parse_error(api, body):
    assert failure(api.send("threads/", body)) == (400, "parse_error")


def test_a_deeply_nested_value_is_refused_like_any_wrong_one(api):
    assert api.send("threads/", '{"id": "t", "title": ' + "[" * 3000 + "]" * 3000 + "}").status_code == 400


def test_the_frameworks_refusals_have_the_same_shape(api):
    assert failure(api.get("nothing/")) == failure(api.post("threads")) == (404, "not_found")
    assert failure(api.get(f"comments/{10**30}/")) == (404, "not_found")
    assert failure(api.delete("threads/")) == (405, "method_not_allowed")
    assert failure(api.send("threads/", "a,b", "text/csv")) == (415, "unsupported_media_type")
    assert failure(api.get("queue/?limit=0")) == (400, "invalid")
    assert failure(api.post("threads/", {"other": "1"}, format="multipart")) == (400, "invalid")


def test_a_fault_of_the_servers_has_it_too_and_tells_nothing(api, monkeypatch):
    monkeypatch.setattr("moderation.api.queue.thresholds_for", lambda community: {}["secret"])
    reply = api.get("queue/")
    assert failure(reply) == (500, "server_error")
    assert "secret" not in reply.text


def test_a_body_may_be_larger_than_a_pages_form_but_not_past_the_limit(api, settings):
    body = json.dumps({"title": "Large", "unknown": "x" * 3_000_000})
    assert api.send("threads/", body).status_code == 201
    settings.API_MAX_BODY_BYTES = 2**20
    assert failure(api.send("threads/", body)) == (413, "too_large")
    assert failure(api.post("threads/", {"json": body[: 2**20]}, format="multipart")) == (413, "too_large")


def test_too_many_comments_at_once_are_refused(api):
    assert failure(api.post("threads/", {"comments": [{"text": "a"}] * 20_001})) == (413, "too_large")


def test_each_token_has_a_rate_of_its_own(api, pics, settings):
    settings.API_REQUESTS_PER_MINUTE = 2
    replies = [api.get("queue/") for _ in range(3)]
    assert replies[1].status_code == 200
    assert failure(replies[2]) == (429, "throttled")
    assert 0 < int(replies[2]["Retry-After"]) <= 60
    assert api_for(Role.VIEWER, pics).get("queue/").status_code == 200
