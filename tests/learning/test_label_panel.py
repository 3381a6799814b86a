import pytest
from django.urls import reverse

from moderation.actions.labels import set_labels
from moderation.models import AuditEntry, Label, Role
from moderation.queries.questions import COMMENT_QUESTIONS, THREAD_QUESTIONS
from tests.factories import make_comment, make_community, make_user, score_thread
from tests.learning.helpers import standing


@pytest.fixture
def url(client, mia, comment):
    client.force_login(mia)
    return reverse("comment_labels", args=[comment.pk])


def test_a_correction_is_stored_with_who_and_when_and_audited(client, url, mia, comment):
    page = client.post(url, {"toxic": "false", "harm": "2"})

    label = Label.objects.get()
    assert (label.user, label.origin, label.answers) == (mia, "given", {"toxic": False, "harm": 2})
    assert label.at > comment.imported_at
    assert AuditEntry.objects.get(action="label.give").actor == mia
    assert "Saved" in page.text


def test_the_panel_shows_what_the_model_says(client, url):
    assert "(99%)" in client.get(url).text


def test_everything_that_a_model_says_can_be_corrected(client, url, comment):
    score_thread(comment.thread)
    for question in COMMENT_QUESTIONS:
        client.post(url, {question.name: "0" if question.name == "harm" else "false"})
    for question in THREAD_QUESTIONS:
        client.post(reverse("thread_labels", args=[comment.thread_id]), {question.name: "true"})

    assert [len(label.answers) for label in Label.objects.all()] == [10, 10]


def test_a_comment_without_scores_can_be_labelled(client, url, comment):
    waiting = make_comment(comment.thread)
    page = client.post(reverse("comment_labels", args=[waiting.pk]), {"spam": "true"})
    assert "Not scored" in page.text
    assert standing(waiting) == {"spam": True}


def test_changing_ones_mind_keeps_one_label_and_taking_it_back_leaves_none(client, url, comment):
    client.post(url, {"spam": "true"})
    client.post(url, {"spam": "false"})
    assert Label.objects.get().answers == {"spam": False}

    client.post(url, {"withdraw": "spam"})
    assert (Label.objects.count(), standing(comment)) == (0, {})


def test_cannot_tell_is_recorded_and_leaves_the_label_unknown(client, url, comment):
    client.post(url, {"toxic": "null"})
    assert Label.objects.get().answers == {"toxic": None}
    assert standing(comment) == {}


def test_off_topic_and_new_topic_exclude_each_other(client, url, comment):
    client.post(url, {"off_topic": "true"})
    client.post(url, {"new_topic": "true"})
    assert standing(comment) == {"off_topic": False, "new_topic": True}


@pytest.mark.parametrize(
    "posted",
    [
        {"spam": "maybe"},
        {"harm": "4"},
        {"harm": "true"},
        {"balance": "true"},
        {"off_topic": "true", "new_topic": "true"},
    ],
)
def test_an_answer_that_is_not_on_offer_is_refused(client, url, posted):
    assert client.post(url, posted).status_code == 400
    assert not Label.objects.exists()


def test_a_viewer_may_look_but_not_label(client, url, community, mia, comment):
    set_labels(mia, comment, {"spam": True})
    client.force_login(make_user(community=community, role=Role.VIEWER))
    assert "mia" in client.get(url).text
    assert client.post(url, {"spam": "false"}).status_code == 403


def test_another_communitys_labels_do_not_exist(client, url):
    client.force_login(make_user(community=make_community(), role=Role.ADMIN))
    assert client.get(url).status_code == client.post(url, {"spam": "true"}).status_code == 404
