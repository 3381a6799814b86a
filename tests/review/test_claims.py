import pytest
from django.test import Client
from django.utils import timezone

from moderation.models import Case
from tests.factories import make_comment, make_thread, make_user
from tests.review.support import SPAM, TOXIC, shown, words_of


@pytest.fixture
def colleague(community):
    client = Client()
    client.force_login(make_user("noor", community))
    return client


def claim(client, comment):
    return client.post(f"/threads/{comment.thread_id}/claim/").json()["holder"]


def test_a_colleague_starts_on_the_worst_case_that_is_free(client, colleague, community):
    worst, second = (make_comment(make_thread(community), scores=scores) for scores in (TOXIC, SPAM))
    assert (claim(client, worst), claim(colleague, worst)) == ("", "mira")
    page = colleague.get("/")
    assert shown(page) == [second.pk] and "with mira" in words_of(page)
    assert shown(client.get("/")) == [worst.pk]


@pytest.mark.parametrize("ending", ["leaving", "opening another", "timeout"])
def test_a_claim_ends(client, colleague, thread, ending):
    comment = make_comment(thread, scores=TOXIC)
    claim(client, comment)
    match ending:
        case "leaving":
            client.post(f"/threads/{thread.pk}/release/")
        case "opening another":
            claim(client, make_comment(make_thread(thread.community), scores=SPAM))
        case "timeout":
            Case.objects.update(claimed_until=timezone.now())
    assert claim(colleague, comment) == ""


def test_nobody_releases_anothers_claim_and_fetching_ahead_claims_nothing(client, colleague, thread):
    comment = make_comment(thread, scores=TOXIC)
    colleague.get(f"/threads/{thread.pk}/case/")
    assert claim(client, comment) == ""
    colleague.post(f"/threads/{thread.pk}/release/")
    assert claim(colleague, comment) == "mira"
