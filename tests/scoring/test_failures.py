from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from moderation.actions.jobs import claim_comments
from moderation.actions.workers import report_alive
from moderation.models import CaseItem, Comment, CommentScore, ScoringFailure, ThreadScore, Worker
from moderation.queries.workers import scoring_status
from moderation.tasks import heartbeat
from moderation.tasks.scoring import score_backlog, wake_overdue
from tests.scoring.conftest import post

THREAD = [
    ("a", "", "Nice boots"),
    ("bad", "", "Lovely photo"),
    ("reply", "bad", "Agreed"),
    ("b", "", "Socks?"),
]


@pytest.fixture
def failed(spy):
    def choke(unread):
        if any(comment.text == "Lovely photo" for comment in unread):
            raise RuntimeError("cannot read Lovely photo")

    spy.meanwhile = choke
    post(*THREAD)
    score_backlog()
    return Comment.objects.get(external_id="bad")


def scored():
    return set(CommentScore.objects.values_list("comment__external_id", flat=True))


def test_a_comment_that_crashes_the_scorer_fails_alone_and_accuses_nobody(failed):
    assert scored() == {"a", "reply", "b"}
    assert failed.scoring == Comment.Scoring.FAILED
    assert failed.failure.reason == "The models failed on it (RuntimeError)."
    assert not CaseItem.objects.filter(comment=failed).exists()
    assert ThreadScore.objects.exists()
    assert (scoring_status().waiting, scoring_status().failed) == (0, 1)


def test_a_failure_is_tried_again_a_few_times_and_then_left(failed):
    tries = 1
    while ScoringFailure.objects.filter(retry_at__isnull=False).update(retry_at=timezone.now()):
        wake_overdue()
        score_backlog()
        tries += 1
    assert tries == ScoringFailure.objects.get().count == 5


def test_the_operator_can_have_failures_scored_once_the_cause_is_gone(failed, spy):
    spy.meanwhile = lambda unread: None
    call_command("rescore", "--failed")
    score_backlog()
    assert "bad" in scored() and not ScoringFailure.objects.exists()


def test_a_living_workers_claims_stand_until_it_falls_silent(spy):
    post(*THREAD)
    report_alive("slow", queues=["bulk"])
    claim_comments("slow", Comment.objects.values_list("pk", flat=True))
    wake_overdue()
    score_backlog()
    assert not scored()

    Worker.objects.update(seen_at=timezone.now() - timedelta(hours=1))
    wake_overdue()
    score_backlog()
    assert spy.calls == [["a"], ["bad"], ["reply"], ["b"]], (
        "Any of them may have killed it, so each goes alone"
    )


def test_a_worker_whose_models_hang_ends_itself(monkeypatch):
    endings = []
    monkeypatch.setattr(heartbeat.os, "_exit", endings.append)
    monkeypatch.setattr(heartbeat, "LONGEST_STEP_SECONDS", -1)
    heartbeat.end_if_hung()
    with heartbeat.watched():
        heartbeat.end_if_hung()
    heartbeat.end_if_hung()
    assert endings == [1]
