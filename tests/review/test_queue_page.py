import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation.models import AuthorNote, Role
from moderation.queries import queue
from moderation.queries.thresholds import thresholds_for
from tests.factories import attach_image, make_comment, make_community, make_thread
from tests.review.support import OFF_TOPIC, SPAM, THREAT, TOXIC, listed, send, shown, words_of


def case(community, text, scores, **fields):
    return make_comment(make_thread(community), text, scores=scores, **fields)


def test_threats_come_first_then_severity_then_age_and_chat_last(client, community):
    for text, scores in {
        "chat": OFF_TOPIC,
        "spam": SPAM,
        "older insult": {"toxic": 0.98},
        "newer insult": TOXIC,
        "harm": {"harm": 2},
        "threat": THREAT,
    }.items():
        case(community, text, scores)
    assert listed(client) == ["threat", "harm", "older insult", "newer insult", "spam", "chat"]


def test_a_case_opens_on_its_worst_comment_with_all_that_is_needed_to_decide(client, moderator, thread):
    parent = make_comment(thread, scores={})
    for _ in range(3):
        make_comment(parent=parent, scores={})
    spam = make_comment(parent=parent, scores=SPAM)
    worst = make_comment(parent=parent, author="rolf", scores=TOXIC)
    send(client, [case(thread.community, "An earlier insult", TOXIC, author="rolf")], "remove")
    AuthorNote.objects.create(
        community=thread.community, author="rolf", text="Warned once", written_by=moderator
    )

    page = client.get("/")
    assert (shown(page), page.context["stops"]) == ([parent.pk, spam.pk, worst.pk], [worst.pk, spam.pk])
    threshold = thresholds_for(thread.community)["toxic"]
    why = f"Here because it is 99% likely to attack or insult someone, and the threshold is {threshold:.0%}."
    for expected in (
        thread.title,
        "3 unflagged comments",
        why,
        "1 removed",
        "An earlier insult",
        "Warned once",
    ):
        assert expected in words_of(page)
    assert f'/communities/{thread.community_id}/thresholds/#threshold-toxic"' in page.text


def test_each_filter_is_in_the_address(client, moderator, community):
    second = make_community()
    second.memberships.create(user=moderator, role=Role.VIEWER)
    case(community, "threat", THREAT | {"targets": {"caste": 0.99}}, author="rolf")
    case(second, "spam", SPAM)
    case(community, "calm", {}, author="rolf")
    case(make_community(), "another team's", SPAM, author="rolf")
    for decision in ("keep", "remove", "escalate"):
        send(client, [case(community, decision, TOXIC)], decision)

    assert listed(client) == ["threat", "spam"]
    assert (
        listed(client, community=second.pk)
        == listed(client, reason="spam")
        == listed(client, harm=0)
        == ["spam"]
    )
    assert (
        listed(client, harm=3)
        == listed(client, target="caste")
        == listed(client, author="rolf")
        == ["threat"]
    )
    assert [listed(client, state=state) for state in ("kept", "removed", "escalated")] == [
        ["keep"],
        ["remove"],
        ["escalate"],
    ]
    assert listed(client, state="all", author="rolf") == ["calm", "threat"]
    assert "Nothing waiting matches" in words_of(client.get("/", {"reason": "spam", "author": "rolf"}))


@pytest.mark.parametrize("address", ["/?state=lost", "/?harm=9", "/?q=a%00b", "/queue/more/?have=x"])
def test_a_broken_address_is_refused(client, address):
    assert client.get(address).status_code == 400


def test_one_crowded_thread_hides_no_other_and_more_cases_follow(client, community, thread, monkeypatch):
    monkeypatch.setattr(queue, "ROWS_A_ROUND", 3)
    monkeypatch.setattr(queue, "CASES_AT_ONCE", 2)
    for _ in range(4):
        make_comment(thread, "insult", scores=TOXIC)
    spam, chat = case(community, "spam", SPAM), case(community, "chat", OFF_TOPIC)
    assert listed(client) == ["insult", "spam"]
    more = client.get("/queue/more/", {"have": [thread.pk, spam.thread_id]}).context["listing"]
    assert (more.comments, more.has_more) == ([chat], False)


def test_with_no_worker_the_queue_works_and_says_what_is_unscored(client, thread):
    flagged = make_comment(thread, scores=TOXIC)
    make_comment(thread, "Lovely photo")
    assert "1 comment is not scored yet. No scoring worker is running." in words_of(client.get("/"))
    assert send(client, [flagged]).json()["message"] == "Kept."
    assert "Nothing flagged so far" in words_of(client.get("/"))


@pytest.mark.parametrize("most_counted", [3, 100])
def test_another_communitys_backlog_is_not_counted(client, thread, monkeypatch, most_counted):
    monkeypatch.setattr("moderation.queries.workers.MOST_COUNTED", most_counted)
    elsewhere = make_thread()
    for where in [elsewhere] * 5 + [thread] * 2:
        make_comment(where)
    assert client.get("/").context["backlog"].waiting == 2


def test_a_models_guess_is_never_shown_as_certain(client, thread):
    make_comment(thread, scores={"toxic": 0.9999})
    page = words_of(client.get("/"))
    assert "Toxic 99%" in page and "100%" not in page


def test_a_new_site_offers_an_import(client):
    assert "No threads yet" in words_of(client.get("/"))


def test_a_viewer_gets_nothing_to_decide_with(client, moderator, thread):
    comment = make_comment(thread, scores=TOXIC)
    moderator.memberships.update(role=Role.VIEWER)
    page = client.get("/")
    assert shown(page) == [comment.pk] and 'data-action="decide"' not in page.text


@pytest.mark.parametrize("address", ["/", "/threads/", "/threads/{}/", "/threads/{}/case/"])
def test_query_counts_do_not_grow_with_rows(client, thread, address):
    counts = []
    for rows in (2, 6):
        for _ in range(rows):
            parent = make_comment(thread, scores=SPAM)
            attach_image(thread, make_comment(parent=parent, scores=SPAM))
            send(client, [parent], "remove")
            case(thread.community, "chat", OFF_TOPIC)
        client.get(address.format(thread.pk))  # The first look asks the worker for words.
        with CaptureQueriesContext(connection) as queries:
            client.get(address.format(thread.pk))
        counts.append(len(queries))
    assert counts[0] == counts[1]
