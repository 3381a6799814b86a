from datetime import timedelta

from django.utils import timezone

from moderation.tasks.outlooks import refresh_outlooks
from tests.factories import make_comment, make_thread, score_thread


def scored(community, title, collaborative, days_old=0, **behaviours):
    thread = make_thread(community, title)
    score_thread(thread, collaborative, behaviours)
    make_comment(thread, scores={}, imported_at=timezone.now() - timedelta(days=days_old))
    refresh_outlooks()


def titles(client, **query):
    return [outlook.thread.title for outlook, _ in client.get("/collaborative/", query).context["rows"]]


def test_collaborative_threads_are_ranked_within_the_chosen_period(community, moderator, as_user):
    scored(community, "Good", 0.9)
    scored(community, "Better", 0.95)
    scored(community, "Best, long ago", 0.99, days_old=40)
    scored(community, "A quarrel", 0.01)
    scored(community, "Too short to judge", None)
    scored(None, "Another community's", 0.99)
    assert titles(as_user(moderator)) == ["Better", "Good"]
    assert titles(as_user(moderator), period="all") == ["Best, long ago", "Better", "Good"]


def test_each_thread_shows_its_nine_bars_with_their_figures(community, moderator, as_user):
    scored(community, "Good", 0.9, questions=0.77)
    page = as_user(moderator).get("/collaborative/").text
    assert page.count("<meter") == 9
    assert "77%" in page
