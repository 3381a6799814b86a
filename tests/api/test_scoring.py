import pytest

from ml.conversation import Thread

COMMENTS = [
    {"id": "c1", "text": "Which trail did you take?"},
    {"id": "c2", "parent_id": "c1", "text": "Shut up, you stupid fucking idiot."},
    {"id": "c3", "parent_id": "c2", "text": "[deleted]"},
]
POST = {"id": "t1", "title": "Finally made it up here"}


def test_comments_posted_one_by_one_score_as_the_whole_thread_does(run_tasks, scorer, api):
    url = api.post("threads/", POST).json()["api_url"]
    for comment in COMMENTS:
        api.post(url + "comments/", comment)
        run_tasks("interactive")
    run_tasks("interactive", "bulk")

    given = api.get(url).json()
    (whole,) = scorer.score([Thread(**POST, comments=COMMENTS)])
    assert (given["status"], given["model"]) == ("scored", whole.model)
    assert given["collaborative"] == pytest.approx(whole.collaborative, abs=0.01)
    assert "toxic" in given["comments"][1]["flags"]
    for ours, theirs in zip(given["comments"], whole.model_dump()["comments"], strict=True):
        assert ours["flags"] == theirs["flags"]
        for name in ("derailed", "off_topic", "toxic", "harm_levels", "targets", "forecast"):
            assert ours[name] == pytest.approx(theirs[name], abs=0.01)
