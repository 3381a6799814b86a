from datetime import timedelta

import pytest
from django.utils import timezone

from moderation.actions.decisions import decide
from moderation.actions.outlooks import refresh_outlook
from moderation.models import Decision, Outlook
from moderation.tasks import outlooks as tasks
from tests.factories import make_comment, make_thread


def risky(chance):
    return {"forecast": {"1": chance / 2, "3": chance, "5": chance}}


@pytest.fixture(autouse=True)
def threshold(community):
    community.thresholds = {"forecast": 0.5}
    community.save()


@pytest.fixture
def watch(moderator, as_user):
    def page():
        tasks.refresh_outlooks()
        return as_user(moderator).get("/watch/")

    return page


def titles(response):
    return [row["outlook"].thread.title for row in response.context["rows"]]


def test_the_riskiest_threads_come_first_with_the_comment_that_turned_them(community, watch):
    for title, chance in [("Tense", 0.6), ("Calm", 0.1), ("Heated", 0.9)]:
        make_comment(make_thread(community, title), f"A {title} remark", scores=risky(chance))
    make_comment(make_thread(title="Another community's"), scores=risky(0.99))
    response = watch()
    assert titles(response) == ["Heated", "Tense"]
    assert "A Heated remark" in response.text


def test_a_warning_comes_true_until_a_moderator_keeps_the_reply(community, moderator, watch):
    warning = make_comment(make_thread(community), scores=risky(0.8))
    reply = make_comment(parent=warning, scores={"toxic": 0.99})
    assert "1 of 1" in watch().text
    decide(moderator, [reply], Decision.Verdict.KEEP)
    assert "0 of 1" in watch().text


def test_the_thread_page_says_how_far_ahead_the_warning_came(community, moderator, as_user):
    warning = make_comment(make_thread(community), scores=risky(0.8))
    make_comment(parent=make_comment(parent=warning, scores={}), scores={"toxic": 0.99})
    tasks.refresh_outlooks()
    assert "2 comments ahead" in as_user(moderator).get(f"/threads/{warning.thread_id}/").text


def test_a_thread_leaves_the_list_when_it_goes_quiet(community, watch):
    make_comment(make_thread(community), scores=risky(0.8))
    assert titles(watch())
    Outlook.objects.update(active_at=timezone.now() - timedelta(days=4))
    tasks.wake_overdue()
    assert "No thread needs watching" in watch().text


def test_a_reply_scored_during_a_refresh_is_not_lost(community, watch):
    first = make_comment(make_thread(community), scores=risky(0.8))
    in_hand = Outlook.objects.get()
    make_comment(parent=first, scores={})
    refresh_outlook(in_hand)
    outlook = Outlook.objects.get()
    assert outlook.changes > outlook.changes_seen


def test_one_sweep_sets_the_worker_going_until_every_thread_is_done(community, run_tasks, monkeypatch):
    monkeypatch.setattr(tasks, "THREADS_A_RUN", 2)
    for _ in range(5):
        make_comment(make_thread(community), scores=risky(0.8))
    tasks.wake_overdue()
    run_tasks("errands")
    assert Outlook.objects.filter(risk=0.8).count() == 5
