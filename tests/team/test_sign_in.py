from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.utils import timezone

from tests.factories import make_user

PASSWORD = "a long walk uphill"
pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def mo():
    return make_user("mo", password=PASSWORD)


def sign_in(client, password=PASSWORD, username="mo", address="127.0.0.1", **fields):
    return client.post("/login/", {"username": username, "password": password, **fields}, REMOTE_ADDR=address)


def fail(client, times):
    return [sign_in(client, "wrong").status_code for _ in range(times)]


def test_signing_in_returns_to_the_page_that_was_asked_for(client):
    assert client.get("/audit/").url == "/login/?next=/audit/"
    assert sign_in(client, next="/audit/").url == "/audit/"


def test_signing_in_never_leads_to_another_site(client):
    assert sign_in(client, next="https://elsewhere.example/").url == "/"


def test_signing_out_takes_a_post(client):
    sign_in(client)
    assert client.get("/logout/").status_code == 405
    client.post("/logout/")
    assert not get_user(client).is_authenticated


def test_five_wrong_passwords_lock_out_even_the_right_one(client):
    assert fail(client, 5) == [200, 200, 200, 200, 429]
    response = sign_in(client)
    assert response.status_code == 429
    assert "15 minutes" in response.text
    assert not get_user(client).is_authenticated


def test_the_lock_lifts_after_a_quarter_of_an_hour(client):
    fail(client, 5)
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in(client).status_code == 302


def test_a_lock_spares_colleagues_and_the_same_person_elsewhere(client):
    make_user("ada", password=PASSWORD)
    fail(client, 5)
    assert sign_in(client, username="ada").status_code == 302
    client.logout()
    assert sign_in(client, address="127.0.0.2").status_code == 302


def test_a_failed_attempt_stores_neither_the_password_nor_an_invitation(client):
    sign_in(client, "almost my password", next="/join/almost-used/")
    assert "almost" not in str(AccessAttempt.objects.values().get())


def test_changing_a_password_signs_out_other_sessions_only(mo, as_user):
    here, there = as_user(mo), as_user(mo)
    new = dict.fromkeys(["new_password1", "new_password2"], "a short walk downhill")
    assert here.post("/account/", {"old_password": "wrong", **new}).status_code == 200
    assert here.post("/account/", {"old_password": PASSWORD, **new}).status_code == 302
    assert get_user(here).is_authenticated
    assert not get_user(there).is_authenticated
    assert sign_in(there, "a short walk downhill").status_code == 302
