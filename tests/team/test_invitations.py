from urllib.parse import urlsplit

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import timezone

from moderation.actions.invitations import accept_invitation, first_admin_path, invite
from moderation.actions.tokens import create_token
from moderation.models import Invitation, Role
from tests.factories import make_user

pytestmark = pytest.mark.django_db


def join(path, name="newcomer", password="a long walk uphill", client=None):
    return (client or Client()).post(path, {"username": name, "password1": password, "password2": password})


def test_a_fresh_site_has_no_account_and_says_how_to_get_one(client):
    assert not User.objects.exists()
    assert "one-time link" in client.get("/", follow=True).text


def test_the_start_up_link_makes_the_first_admin_and_signs_them_in(client):
    assert join(first_admin_path(), client=client).url == "/"
    assert get_user(client).is_superuser
    assert first_admin_path() is None


def test_every_start_up_link_dies_with_the_first_admin():
    earlier, later = first_admin_path(), first_admin_path()
    join(later)
    assert [join(path, "second").status_code for path in (earlier, later)] == [404, 404]
    assert User.objects.count() == 1


def test_a_site_wide_token_does_not_count_as_the_first_admin():
    create_token(None, "deploy", Role.ADMIN, [])
    assert join(first_admin_path()).status_code == 302


@pytest.mark.parametrize("password", ["short", "password1234", "newcomer123"])
def test_a_weak_password_is_refused_and_the_link_survives(password):
    path = first_admin_path()
    assert join(path, password=password).status_code == 200
    assert join(path).status_code == 302


def test_an_invitation_gives_its_role_once(admin, community, as_user):
    page = as_user(admin).post(f"/communities/{community.pk}/team/", {"role": Role.VIEWER})
    path = urlsplit(page.context["link"]).path
    assert path.split("/")[2] not in str(Invitation.objects.values().get())
    assert Client().get(path).status_code == 200
    join(path)
    member = community.memberships.get(user__username="newcomer")
    assert (member.role, member.user.is_superuser) == (Role.VIEWER, False)
    assert join(path, "second").status_code == 404


def test_someone_signed_in_accepts_with_their_account_and_loses_no_role(admin, community, moderator, as_user):
    outsider = make_user()
    for user in (outsider, moderator):
        as_user(user).post(invite(admin, community, Role.VIEWER))
    assert [user.memberships.get().role for user in (outsider, moderator)] == [Role.VIEWER, Role.MODERATOR]


def test_a_name_that_differs_only_in_case_is_taken(admin, community):
    assert "already exists" in join(invite(admin, community, Role.VIEWER), "ADA").text


@pytest.mark.parametrize("ending", ["expired", "withdrawn", "inviter demoted", "inviter suspended"])
def test_an_invitation_ends(ending, admin, community, as_user):
    path = invite(admin, community, Role.ADMIN)
    match ending:
        case "expired":
            Invitation.objects.update(expires_at=timezone.now())
        case "withdrawn":
            as_user(admin).post(f"/invitations/{Invitation.objects.get().pk}/withdraw/")
        case "inviter demoted":
            admin.memberships.update(role=Role.MODERATOR)
        case "inviter suspended":
            User.objects.update(is_active=False)
    assert join(path).status_code == 404


def test_of_two_people_who_open_one_link_only_one_joins(admin, community):
    invite(admin, community, Role.VIEWER)
    first, second = Invitation.objects.get(), Invitation.objects.get()
    accept_invitation(first, User(username="first"))
    with pytest.raises(ValidationError):
        accept_invitation(second, User(username="second"))
    assert not User.objects.filter(username="second").exists()
