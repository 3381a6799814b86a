from django.contrib.auth import get_user

from moderation.actions.tokens import create_token
from moderation.models import Role
from tests.factories import make_user


def change(client, user, **fields):
    return client.post(f"/members/{user.memberships.get().pk}/", fields, follow=True)


def test_an_admin_changes_a_role_and_the_log_says_so(admin, moderator, community, as_user):
    change(as_user(admin), moderator, role=Role.VIEWER)
    assert moderator.memberships.get().role == Role.VIEWER
    assert community.audit_entries.get().summary == "Changed mo from moderator to viewer"


def test_a_removed_member_loses_access_at_once(admin, moderator, community, as_user):
    session = as_user(moderator)
    change(as_user(admin), moderator, remove="")
    assert session.get(f"/communities/{community.pk}/").status_code == 404


def test_the_last_admin_cannot_step_down_and_a_token_is_no_successor(admin, community, as_user):
    create_token(admin, "bot", Role.ADMIN, [community])
    for fields in ({"remove": ""}, {"role": Role.VIEWER}):
        assert "needs an admin" in change(as_user(admin), admin, **fields).text
    assert admin.memberships.get().role == Role.ADMIN


def test_an_admin_with_a_successor_can_leave(admin, community, as_user):
    make_user(community=community, role=Role.ADMIN)
    assert change(as_user(admin), admin, remove="").redirect_chain == [("/communities/", 302)]


def test_suspending_an_account_ends_its_session_until_it_is_restored(moderator, as_user):
    session, site_admin = as_user(moderator), as_user(make_user(is_superuser=True))
    site_admin.post(f"/people/{moderator.pk}/", {"change": "suspend"})
    assert not get_user(session).is_authenticated
    site_admin.post(f"/people/{moderator.pk}/", {"change": "restore"})
    assert get_user(session).is_authenticated


def test_a_site_admin_can_demote_another_but_cannot_shut_themselves_out(db, as_user):
    one, other = make_user(is_superuser=True), make_user(is_superuser=True)
    for user, wanted in [(one, "suspend"), (one, "demote"), (other, "demote")]:
        as_user(one).post(f"/people/{user.pk}/", {"change": wanted})
        user.refresh_from_db()
    assert (one.is_active, one.is_superuser, other.is_superuser) == (True, True, False)
