import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from moderation.actions.invitations import first_admin_path
from moderation.models import AuditEntry, Community, Token
from tests.api.conftest import Api

pytestmark = pytest.mark.django_db


def test_the_token_is_printed_alone_and_stored_only_as_a_hash(capsys):
    call_command("create_token", "forum", "--role", "moderator", "--community", "pics", "--community", "maps")
    (secret,) = capsys.readouterr().out.splitlines()
    assert sorted(each["name"] for each in Api(secret).walk("communities/")) == ["maps", "pics"]
    assert secret[10:-4] not in str([list(table.objects.values()) for table in (Token, User, AuditEntry)])
    assert not Token.objects.get().account.has_usable_password()


@pytest.mark.parametrize(
    "arguments",
    [
        ["forum", "--role", "moderator"],
        ["x" * 101, "--role", "admin", "--community", "pics"],
        ["", "--role=admin"],
    ],
)
def test_a_refused_token_leaves_nothing_behind(arguments):
    with pytest.raises(CommandError):
        call_command("create_token", *arguments)
    assert not User.objects.exists()
    assert not Community.objects.exists()


def test_a_site_wide_token_does_not_count_as_the_first_admin():
    call_command("create_token", "site", "--role", "admin")
    assert first_admin_path()
