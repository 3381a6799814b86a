import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from moderation.models import CaseItem
from tests.factories import make_comment, make_thread


def test_the_worst_comes_first(api, thread, flagged):
    make_comment(thread, scores={})
    spam, threat = make_comment(thread, scores={"spam": 0.999}), make_comment(thread, scores={"harm": 3})
    assert [each["key"] for each in api.walk("queue/?limit=1")] == [threat.pk, flagged.pk, spam.pk]


@pytest.mark.parametrize("query", ["reason=threat", "harm=3", "target=caste", "author=eve", "q=outside"])
def test_it_has_the_pages_filters(api, thread, flagged, query):
    scores = {"harm": 3, "targets": {"caste": 0.999}}
    threat = make_comment(thread, "I will wait outside", author="eve", scores=scores)
    assert [each["key"] for each in api.walk(f"queue/?{query}")] == [threat.pk]


def test_deciding_while_paging_skips_nothing_even_among_equals(api, thread):
    keys = [make_comment(thread, scores={"toxic": 0.999}).pk for _ in range(5)]
    CaseItem.objects.update(queued_at=timezone.now())
    for each in api.walk("queue/?limit=2"):
        api.post(each["api_url"] + "decisions/", {"action": "remove"})
    assert [each["key"] for each in api.walk("queue/?state=removed")] == keys


@pytest.mark.parametrize(
    "path", ["queue/?state=kept", "decisions/", "threads/", "threads/{}/", "threads/{}/comments/"]
)
def test_a_lists_queries_do_not_grow_with_its_rows(api, pics, thread, path):
    counts = []
    for _ in range(2):
        for home in (thread, make_thread(pics)):
            comment = make_comment(home, scores={"toxic": 0.999})
            api.post(f"comments/{comment.pk}/decisions/", {"action": "keep"})
        with CaptureQueriesContext(connection) as queries:
            assert api.get(path.format(thread.pk)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_cursor_from_another_list_is_refused(api, pics, thread):
    make_thread(pics)
    reply = api.get(api.get("threads/?limit=1").json()["next"].replace("threads/", "queue/"))
    assert (reply.status_code, reply.json()["error"]["fields"][0]["field"]) == (400, "cursor")
