import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation.actions.decisions import decide
from moderation.actions.invitations import invite
from moderation.actions.notes import add_note
from moderation.models import Decision, Role, Upload
from moderation.tasks.outlooks import refresh_outlooks
from tests.factories import make_comment, make_community, make_thread, make_user, score_thread


def grow(community):
    colleague = make_user(community=community)
    invite(colleague, community, Role.VIEWER)
    add_note(colleague, community, "ben", "Warned")
    Upload.objects.create(by=colleague, community=community, state=Upload.State.FAILED)
    for home in (community, make_community()):
        thread = make_thread(home, author="ben")
        score_thread(thread, 0.99)
        make_comment(thread, scores={"forecast": dict.fromkeys("135", 0.99)})
        decide(colleague, [make_comment(thread, scores={"toxic": 0.99})], Decision.Verdict.KEEP)
    refresh_outlooks()


@pytest.mark.parametrize(
    "path",
    [
        *("/overview/", "/watch/", "/collaborative/", "/audit/", "/people/", "/communities/"),
        *("/author/?community={}&name=ben", "/communities/{}/team/"),
    ],
)
def test_more_rows_take_no_more_queries(path, community, as_user):
    client, counts = as_user(make_user(is_superuser=True)), []
    for _ in range(2):
        grow(community)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path.format(community.pk)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
