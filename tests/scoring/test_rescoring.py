from moderation.actions.decisions import decide
from moderation.actions.scoring import rescore, rescore_after_upgrade
from moderation.models import (
    CaseItem,
    Comment,
    CommentScore,
    CommentState,
    Rescoring,
    ThreadScore,
    ThreadState,
)
from moderation.tasks.scorer import loaded_scorer
from moderation.tasks.scoring import score_backlog, score_live
from moderation.wake import want_explanation
from tests.factories import make_user
from tests.scoring.conftest import INSULT, post


def as_scored_by_an_earlier_model():
    for table in (CommentScore, CommentState, ThreadScore, ThreadState):
        table.objects.update(model="earlier")


def models_by_comment():
    rows = CommentScore.objects.values_list("comment__external_id", "model")
    return {name: "earlier" if model == "earlier" else "new" for name, model in rows}


def test_a_new_model_rescores_open_cases_and_leaves_the_scores_that_were_seen(spy):
    thread = post(("decided", "", INSULT), ("open", "decided", f"No. {INSULT}"))
    post(("closed", "", INSULT), id="other")
    score_backlog()
    decide(make_user(), Comment.objects.exclude(external_id="open"), "remove")
    as_scored_by_an_earlier_model()
    seen = CommentScore.objects.values().get(comment__external_id="decided")

    rescore(thread.community)
    score_backlog()
    assert models_by_comment() == {"decided": "earlier", "open": "new", "closed": "earlier"}
    assert CommentScore.objects.values().get(comment__external_id="decided") == seen
    assert not Rescoring.objects.exists()


def test_an_edit_after_a_decision_is_scored_and_reopened(spy):
    post(("a", "", "Nice boots"))
    score_backlog()
    decide(make_user(), Comment.objects.all(), "keep")
    post(("a", "", INSULT))
    score_backlog()
    item = CaseItem.objects.get()
    assert item.state == CaseItem.State.WAITING and {"edited", "toxic"} <= set(item.reason_list)


def test_a_worker_with_a_newer_bundle_rescores_open_cases_once(spy):
    post(("open", "", INSULT))
    score_backlog()
    as_scored_by_an_earlier_model()
    for _ in range(2):
        rescore_after_upgrade(loaded_scorer().version)
        score_backlog()
    assert spy.read == ["open", "open"] and models_by_comment() == {"open": "new"}


def test_a_reply_never_builds_on_an_earlier_bundles_states(spy):
    post(("a", "", "Nice boots"), ("b", "a", "Thanks"), ("aside", "", "Good socks matter too"))
    score_backlog()
    as_scored_by_an_earlier_model()
    post(("new", "b", "You are welcome"), live=True)
    score_live()
    assert spy.calls[-1] == ["a", "b", "new"]
    score_backlog()
    assert ThreadScore.objects.get().model == loaded_scorer().version


def test_a_later_model_does_not_explain_an_earlier_models_score(spy):
    post(("decided", "", INSULT))
    score_backlog()
    CommentScore.objects.update(model="earlier", explanation=None)
    want_explanation(Comment.objects.get().pk)
    score_live()
    assert CommentScore.objects.get().explanation["toxic"] == []
