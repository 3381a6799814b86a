"""Walks the schema, so that a new operation is covered from its first day."""

import pytest
from django.test import Client

from moderation.actions.decisions import decide
from moderation.actions.tokens import create_token
from moderation.api.reference import openapi
from moderation.models import Role
from tests.api.conftest import Api, api_for
from tests.factories import make_community, make_user


@pytest.fixture
def calls(pics, thread, flagged):
    decision = decide(make_user(community=pics), [flagged], "escalate").made[0]
    keys = {"threads": thread.pk, "comments": flagged.pk, "decisions": decision.pk}
    return [
        (method, path.format(key=keys.get(path.split("/")[3])), "{key}" in path)
        for path, methods in openapi()["paths"].items()
        for method in methods
    ]


def statuses(client, calls):
    body = '{"title": "A thread"}'
    return {client.generic(method, path, body, "application/json").status_code for method, path, _ in calls}


def test_nothing_answers_without_a_known_token(calls):
    signed_in = Client()
    signed_in.force_login(make_user(is_superuser=True))
    for client in (Client(), Api("checkrail_unknown"), signed_in):
        assert statuses(client, calls) == {401}


def test_another_communitys_things_do_not_exist(calls):
    api = api_for(Role.ADMIN, make_community("maps"))
    assert statuses(api, [call for call in calls if call[2]]) == {404}
    for path in ("threads/", "queue/?state=escalated", "decisions/", "communities/?community=pics"):
        assert list(api.walk(path)) == []


def test_a_viewer_reads_everything_and_changes_nothing(pics, calls):
    api = api_for(Role.VIEWER, pics)
    assert statuses(api, [call for call in calls if call[0] == "get"]) == {200}
    assert statuses(api, [call for call in calls if call[0] != "get"]) == {403}


def test_a_token_opens_no_page(db):
    client = Client(headers={"Authorization": f"Bearer {create_token(None, 'site', Role.ADMIN, [])}"})
    assert client.get("/connections/").status_code == 302
