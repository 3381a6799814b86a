"""However a thread arrives, its stored scores are those of reading it whole."""

import random
from io import BytesIO

import PIL.Image
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from sklearn.datasets import load_sample_image

from ml.conversation import Comment as CommentShape
from ml.conversation import Thread as ThreadShape
from moderation.actions.threads import store_threads
from moderation.models import Comment, CommentScore, Image, Job, ThreadScore, ThreadState
from moderation.queries.conversations import open_image
from moderation.queries.workers import is_scored
from moderation.tasks.scoring import score_backlog, score_live
from tests.factories import conversation
from tests.scoring.conftest import INSULT, post

TEXTS = [
    "Leather boots stay dry longest if you wax them.",
    "Which wax do you use?",
    "Speaking of wax, did anyone watch the election debate?",
    "The candidate's tax plan made no sense to me.",
    "Trail runners dry faster than any boot.",
    "[deleted]",
    "Thanks, that helps a lot.",
]


def assert_as_if_read_whole(thread, spy):
    thread.refresh_from_db()
    assert is_scored(thread)
    (whole,) = spy.score([conversation(thread)], open_image)
    stored = {row.comment.external_id: row for row in CommentScore.objects.filter(comment__thread=thread)}
    assert len(stored) == len(whole.comments)
    for expected in whole.comments:
        for name in ("derailed", "off_topic", "new_topic", "toxic", "harm_levels", "forecast"):
            # States are kept in half precision.
            assert getattr(stored[expected.id], name) == pytest.approx(getattr(expected, name), abs=0.005)
    assert ThreadScore.objects.get(thread=thread).collaborative == pytest.approx(
        whole.collaborative, abs=0.005
    )
    assert not Job.objects.filter(kind=Job.Kind.SCORE).exists()


def random_tree(size, seed):
    chance = random.Random(seed)
    return [(f"c{n}", f"c{chance.randrange(n)}" if n > 2 else "", chance.choice(TEXTS)) for n in range(size)]


def test_a_thread_scored_in_slices_reads_each_comment_once(spy):
    thread = post(*random_tree(30, seed=1))
    score_backlog()
    assert len(spy.calls) > 3
    assert sorted(spy.read) == sorted(f"c{n}" for n in range(30))
    assert_as_if_read_whole(thread, spy)


def test_a_deep_chain_listed_from_the_bottom_is_scored_from_the_top(spy, monkeypatch):
    monkeypatch.setattr("moderation.tasks.scoring.PLANNED_AT_ONCE", 5)
    thread = post(*[(f"c{n}", f"c{n - 1}" if n else "", TEXTS[n % 5]) for n in reversed(range(25))])
    score_backlog()
    assert "c24" in spy.calls[-1] and "c0" in spy.calls[0]
    assert len(spy.read) == 25
    assert_as_if_read_whole(thread, spy)


@pytest.mark.parametrize("flat", [False, True])
def test_a_new_comment_costs_one_reading(spy, flat):
    for n, text in enumerate(TEXTS):
        thread = post((f"c{n}", "" if flat or not n else f"c{n - 1}", text), live=True, flat=flat)
        score_live()
    assert spy.calls == [[f"c{n}"] for n in range(len(TEXTS))]
    assert_as_if_read_whole(thread, spy)


def test_a_new_comment_costs_the_same_queries_in_a_longer_thread(spy):
    counts = []
    for name, size in (("short", 3), ("long", 30)):
        post(*random_tree(size, seed=2), id=name)
        score_backlog()
        post(("new", "c2", TEXTS[0]), id=name, live=True)
        with CaptureQueriesContext(connection) as queries:
            score_live()
        counts.append(
            sum("moderation_case" not in query["sql"] and "job" not in query["sql"] for query in queries)
        )
    assert counts[0] == counts[1]


def test_a_long_threads_own_scores_are_put_off_but_not_forgotten(spy, monkeypatch):
    monkeypatch.setattr("moderation.actions.thread_scores.SHORT_THREAD", 2)
    monkeypatch.setattr("moderation.actions.thread_scores.COMMENTS_PER_SECOND_OF_DELAY", 0.001)
    thread = post(*random_tree(5, seed=3))
    score_backlog()
    first = ThreadScore.objects.get().scored_at
    post(("new", "c1", TEXTS[0]), live=True)
    score_live()
    assert is_scored(thread) and ThreadScore.objects.get().scored_at == first

    ThreadState.objects.filter(due_at__isnull=False).update(due_at=first)
    score_backlog()
    assert_as_if_read_whole(thread, spy)


def test_a_quotation_is_found_in_a_comment_scored_long_before(spy):
    post(("rude", "", INSULT), *random_tree(8, seed=4))
    score_backlog()
    thread = post(("calm", "c1", f"> {INSULT}\n\nPlease don't talk to her like that."), live=True)
    score_live()
    assert spy.calls[-1] == ["calm"]
    assert_as_if_read_whole(thread, spy)


def test_an_edit_and_a_late_parent_rescore_only_what_hangs_from_them(spy):
    post(("a", "", TEXTS[0]), ("b", "a", TEXTS[1]), ("other", "", TEXTS[4]), ("orphan", "late", TEXTS[3]))
    score_backlog()
    spy.calls.clear()
    thread = post(("a", "", TEXTS[2]), ("late", "", TEXTS[2]))
    score_backlog()
    assert sorted(spy.read) == ["a", "b", "late", "orphan"]
    assert_as_if_read_whole(thread, spy)


def test_an_edit_during_scoring_is_not_given_the_old_texts_scores(spy):
    thread = post(("a", "", TEXTS[0]))
    spy.meanwhile = lambda unread: post(("a", "", TEXTS[2]))
    score_backlog()
    assert spy.read == ["a", "a"]
    assert_as_if_read_whole(thread, spy)


def test_a_thread_erased_during_scoring_leaves_nothing_behind(spy):
    thread = post(("a", "", TEXTS[0]))
    spy.meanwhile = lambda unread: thread.delete()
    score_backlog()
    assert not CommentScore.objects.exists() and not Job.objects.exists()
    connection.check_constraints()


def test_a_loop_closed_by_a_later_comment_is_still_scored(spy):
    post(("a", "b", TEXTS[0]))
    score_backlog()
    post(("b", "a", TEXTS[1]))
    score_backlog()
    assert set(Comment.objects.values_list("scoring", flat=True)) == {Comment.Scoring.SCORED}


def test_a_late_image_rescores_the_thread_and_is_captioned(spy):
    PIL.Image.fromarray(load_sample_image("flower.jpg")).save(photo := BytesIO(), "JPEG")
    shape = ThreadShape(
        id="t", title="Look", images=["a.jpg"], comments=[CommentShape(id="a", text="A dahlia!")]
    )
    store_threads([shape])
    score_backlog()
    store_threads([shape], open_image=lambda reference: photo.getvalue())
    score_backlog()
    assert spy.read == ["a", "a"]
    assert Image.objects.get().caption
    assert_as_if_read_whole(Comment.objects.get().thread, spy)
