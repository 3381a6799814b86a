from moderation.actions.jobs import claim_comments
from moderation.models import CaseItem, Comment, CommentScore, Job
from moderation.right_of_way import importing
from moderation.tasks import explanations
from moderation.tasks.scoring import score_backlog, score_live
from moderation.wake import want_explanation
from tests.scoring.conftest import INSULT, post


def chatter(count, chained=False):
    return [
        (f"c{n}", f"c{n - 1}" if chained and n else "", f"Boots number {n} fit well.") for n in range(count)
    ]


def note_explanations(spy, monkeypatch):
    explained = explanations.explained

    def noted(comment, flags):
        spy.calls.append([f"explain {comment.external_id}"])
        return explained(comment, flags)

    monkeypatch.setattr(explanations, "explained", noted)


def test_a_live_comment_waits_only_for_the_slice_in_hand(spy):
    post(*chatter(20))
    spy.meanwhile = lambda unread: post(("live", "", "Hello"), id="other", live=True)
    score_backlog()
    assert spy.calls[1] == ["live"] and len(spy.calls) > 3


def test_a_live_reply_takes_its_unscored_ancestors_with_it(spy):
    post(*chatter(10, chained=True))
    post(("live", "c2", "Hello"), live=True)
    score_live()
    assert spy.read == ["c0", "c1", "c2", "live"]


def test_a_live_reply_to_a_long_unscored_chain_does_not_hold_up_others(spy):
    post(*chatter(150, chained=True))
    post(("deep", "c149", "Hello"), live=True)
    post(("live", "", "Hello"), id="other", live=True)
    score_live()
    assert spy.read == ["live"]


def test_a_small_upload_does_not_wait_for_a_huge_one(spy, monkeypatch):
    monkeypatch.setattr("moderation.tasks.scoring.PLANNED_AT_ONCE", 5)
    post(*chatter(20))
    post(("small", "", "Hello"), id="other")
    score_backlog()
    assert spy.read.index("small") == 5 and len(spy.read) == 21


def test_the_backlog_gives_way_to_an_import_but_live_comments_do_not(spy):
    post(*chatter(20))
    with importing():
        score_backlog()
        score_backlog()
        assert len(spy.calls) == 1
        post(("live", "", "Hello"), id="other", live=True)
        score_live()
        assert spy.calls[1:] == [["live"]]
    score_backlog()
    assert len(spy.read) == 21


def test_no_unasked_explanation_starts_amid_live_comments(spy, monkeypatch):
    post(("rude", "", INSULT), live=True)
    for lull, explained in ((3600, False), (0, True)):
        monkeypatch.setattr("moderation.tasks.scoring.LULL_SECONDS", lull)
        score_backlog()
        assert bool(CommentScore.objects.get().explanation) == explained


def test_what_another_worker_holds_is_left_to_it_with_its_replies(spy):
    post(("held", "", "Boots"), ("reply", "held", "Which?"), ("free", "", "Socks"))
    claim_comments("another worker", [Comment.objects.get(external_id="held").pk])
    score_backlog()
    assert spy.read == ["free"]


def test_explanations_come_after_all_scoring_unless_someone_is_waiting(spy, monkeypatch):
    note_explanations(spy, monkeypatch)
    post(("seen", "", INSULT), ("unseen", "", f"{INSULT} Truly."), *chatter(20))

    def open_the_page(unread):
        if len(spy.calls) == 2:
            want_explanation(Comment.objects.get(external_id="seen").pk)

    spy.meanwhile = open_the_page
    score_backlog()
    assert spy.calls[2] == ["explain seen"]
    assert spy.read.index("explain unseen") > spy.read.index("c19")
    assert not Job.objects.exists()
    for item in CaseItem.objects.filter(comment__external_id__in=["seen", "unseen"]):
        assert "idiot" in {
            item.comment.text[start:end] for start, end, _ in item.comment.score.explanation["toxic"]
        }


def test_an_explanation_that_fails_ends_the_wait_and_keeps_the_scores(spy, monkeypatch):
    monkeypatch.setattr(explanations, "explained", lambda comment, flags: 1 / 0)
    post(("rude", "", INSULT))
    score_backlog()
    assert CommentScore.objects.get().explanation["toxic"] == []
    assert CaseItem.objects.exists() and not Job.objects.exists()
