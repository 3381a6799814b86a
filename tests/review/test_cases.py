"""What enters the queue, and what takes it out again."""

import pytest
from django.utils import timezone

from ml import conversation
from moderation.actions import reflagging
from moderation.actions.cases import update_cases
from moderation.actions.threads import store_threads
from moderation.models import Case, CaseItem, Comment, Decision, Reflagging, Report
from moderation.queries.thresholds import preview, thresholds_for
from tests.factories import make_comment, make_community, make_thread, score_comment
from tests.review.support import OFF_TOPIC, SPAM, THREAT, TOXIC, listed, send, state_of, words_of


def import_comment(community, text):
    thread = conversation.Thread(id="t", title="Summit", comments=[conversation.Comment(id="c", text=text)])
    store_threads([thread], community=community)
    return Comment.objects.get()


def test_a_thread_has_one_case_that_sums_up_its_flagged_comments(thread):
    first = make_comment(thread, scores=SPAM)
    worst = make_comment(thread, scores=TOXIC | THREAT)
    make_comment(thread, scores={})
    case = Case.objects.get()
    assert (case.waiting, case.severity, case.waiting_since) == (2, worst.item.severity, first.item.queued_at)
    assert worst.item.reason_list == ["threat", "toxic"]


@pytest.mark.parametrize("scores", [{"targets": {"religion": 0.99}}, {"harm": 1}, {"forecast": {"3": 0.99}}])
def test_a_target_mere_hostility_or_a_forecast_queues_nobody(thread, scores):
    assert state_of(make_comment(thread, scores=scores)) is None


def test_a_muted_reason_queues_nothing_and_the_thread_page_says_so(client, community):
    community.muted_reasons = ["off_topic"]
    community.save()
    chat = make_comment(make_thread(community), scores=OFF_TOPIC)
    both = make_comment(chat.thread, scores=OFF_TOPIC | TOXIC)
    assert (state_of(chat), both.item.reason_list) == (None, ["toxic"])
    assert "switched that reason off" in words_of(client.get(f"/threads/{chat.thread_id}/"))


def test_a_trusted_author_is_queued_only_by_a_report(db):
    notice = make_comment(
        make_thread(make_community(trusted_authors=["HelperBot"])), author="helperbot", scores=SPAM
    )
    assert state_of(notice) is None
    Report.objects.create(comment=notice, key="1")
    update_cases([notice.pk])
    assert CaseItem.objects.get().reason_list == ["reported"]


def test_a_report_queues_an_unscored_comment_and_outlasts_calm_scores(client, thread):
    comment = make_comment(thread)
    Report.objects.create(comment=comment, key="1", reporter="kim", reason="Posts my address")
    update_cases([comment.pk])
    page = words_of(client.get("/"))
    assert "Here because a user reported it" in page and "Posts my address" in page
    score_comment(comment)
    assert state_of(comment) == "waiting"


def test_rescoring_takes_a_comment_out_of_the_queue_but_never_overrides_a_person(client, thread):
    undecided, kept, removed = (make_comment(thread, scores=TOXIC) for _ in range(3))
    send(client, [kept])
    send(client, [removed], "remove")
    score_comment(undecided)
    score_comment(kept, **THREAT)
    score_comment(removed)
    assert [state_of(one) for one in (undecided, kept, removed)] == [None, "kept", "removed"]
    assert Case.objects.get().waiting_since is None


def test_importing_again_keeps_the_decision_and_an_edit_reopens_it_with_the_old_text(client, community):
    comment = import_comment(community, "You clown")
    score_comment(comment, **TOXIC)
    send(client, [comment])
    assert state_of(import_comment(community, "You clown")) == "kept"

    edited = import_comment(community, "I know where you live")
    assert (state_of(edited), edited.scoring) == ("waiting", Comment.Scoring.WAITING)
    page = words_of(client.get("/"))
    assert (
        "edited after a moderator had decided it" in page and "You clown" in page and "Kept by mira" in page
    )
    assert "Toxic 99%" not in page

    score_comment(edited, **THREAT)
    assert CaseItem.objects.get().reason_list == ["threat", "edited"]
    send(client, [edited], "remove")
    assert list(Decision.objects.order_by("pk").values_list("verdict", "standing")) == [
        ("keep", False),
        ("remove", True),
    ]


@pytest.mark.parametrize(("decision", "state"), [(None, None), ("remove", "removed")])
def test_a_comment_deleted_at_its_source_needs_no_further_decision(client, thread, decision, state):
    comment = make_comment(thread, scores=TOXIC)
    if decision:
        send(client, [comment], decision)
    Comment.objects.update(text="[removed]", edited_at=timezone.now())
    update_cases([comment.pk])
    assert state_of(comment) == state


def test_a_threshold_does_what_its_preview_said(client, community, thread):
    bar = thresholds_for(community)["toxic"]
    near = make_comment(thread, "near", scores={"toxic": bar - 0.01})
    spam = make_comment(make_thread(community), "spam", scores=SPAM)
    changes = {"toxic": bar - 0.02, "spam": 0.995}
    foreseen = preview(community, changes)
    assert (foreseen.sampled, foreseen.added, foreseen.dropped) == (2, [near], [spam])
    community.thresholds = changes
    community.save()
    reflagging.reflag_community(community)
    assert listed(client) == ["near"]


def test_the_worker_finishes_reflagging_a_large_community(run_tasks, monkeypatch):
    monkeypatch.setattr(reflagging, "COMMENTS_A_STEP", 1)
    community = make_community()
    for _ in range(3):
        make_comment(make_thread(community), scores=SPAM)
    community.muted_reasons = ["spam"]
    community.save()
    reflagging.reflag_community(community)
    assert CaseItem.objects.count() == 2
    run_tasks("imports")
    assert not CaseItem.objects.exists() and not Reflagging.objects.exists()
