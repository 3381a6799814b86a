from urllib.parse import urlsplit

import pytest
from django.contrib.auth import get_user
from django.test import Client

from moderation.actions.accounts import offer_reset
from moderation.models import Membership, Role
from tests.factories import make_community, make_user

PASSWORD = "a long walk uphill"


def use(path):
    return Client().post(path, {"new_password1": PASSWORD, "new_password2": PASSWORD})


def test_a_reset_link_sets_the_password_once_and_ends_old_sessions(admin, moderator, as_user):
    old_session = as_user(moderator)
    path = urlsplit(as_user(admin).post(f"/people/{moderator.pk}/reset/").context["link"]).path
    assert [use(path).status_code, use(path).status_code] == [302, 404]
    moderator.refresh_from_db()
    assert moderator.check_password(PASSWORD)
    assert not get_user(old_session).is_authenticated


def test_a_new_link_replaces_the_last(admin, moderator):
    paths = [offer_reset(admin, moderator), offer_reset(admin, moderator)]
    assert [use(path).status_code for path in paths] == [404, 302]


def test_a_reset_lifts_a_lockout(admin, moderator, client):
    for _ in range(5):
        client.post("/login/", {"username": "mo", "password": "wrong"})
    use(offer_reset(admin, moderator))
    assert client.post("/login/", {"username": "mo", "password": PASSWORD}).status_code == 302


@pytest.mark.parametrize("own_role_there", [None, Role.MODERATOR])
def test_an_admin_cannot_reset_someone_with_a_role_beyond_their_own_communities(
    own_role_there, admin, moderator, as_user
):
    elsewhere = make_community()
    Membership.objects.create(user=moderator, community=elsewhere, role=Role.VIEWER)
    if own_role_there:
        Membership.objects.create(user=admin, community=elsewhere, role=own_role_there)
    assert as_user(admin).post(f"/people/{moderator.pk}/reset/").status_code == 403
    assert as_user(make_user(is_superuser=True)).post(f"/people/{moderator.pk}/reset/").status_code == 200


def test_an_admin_cannot_reset_a_site_admin_or_a_stranger(admin, community, as_user):
    for user, status in [(make_user(community=community, is_superuser=True), 403), (make_user(), 404)]:
        assert as_user(admin).post(f"/people/{user.pk}/reset/").status_code == status


def test_a_saved_link_dies_when_the_account_gains_rights_elsewhere(admin, moderator):
    path = offer_reset(admin, moderator)
    Membership.objects.create(user=moderator, community=make_community(), role=Role.ADMIN)
    assert use(path).status_code == 404


def test_a_saved_link_dies_when_its_maker_is_no_longer_an_admin(admin, moderator):
    path = offer_reset(admin, moderator)
    admin.memberships.all().delete()
    assert use(path).status_code == 404
