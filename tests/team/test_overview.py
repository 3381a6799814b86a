from datetime import timedelta

import pytest
from django.utils import timezone

from moderation.actions.decisions import decide, undo
from moderation.actions.erasing import erase_thread
from moderation.models import Decision, Membership, Role, Upload, Worker
from moderation.queries.overview import Agreement
from moderation.tasks.outlooks import refresh_outlooks
from tests.factories import make_comment, make_community, make_thread


@pytest.fixture
def overview(moderator, as_user):
    def page(**query):
        refresh_outlooks()
        return as_user(moderator).get("/overview/", query)

    return page


def test_it_counts_waiting_threats_and_the_oldest_item_of_ones_own_communities(community, overview):
    make_comment(scores={"harm": 3})
    oldest = make_comment(make_thread(community), scores={"toxic": 0.99})
    make_comment(make_thread(community), scores={"harm": 3})
    workload = overview().context["workload"]
    assert (workload.threats, workload.waiting, workload.oldest) == (1, 2, oldest.item.queued_at)


def test_it_narrows_to_one_community_of_ones_own(community, moderator, overview):
    Membership.objects.create(user=moderator, community=(second := make_community()), role=Role.VIEWER)
    make_comment(make_thread(second), scores={"harm": 3})
    assert overview(community=community.pk).context["workload"].threats == 0
    assert overview().context["workload"].threats == 1
    assert overview(community=make_community().pk).status_code == 404


def test_volume_goes_by_day_of_arrival_and_follows_erasing(community, admin, overview):
    thread = make_thread(community)
    make_comment(thread, scores={}, imported_at=timezone.now() - timedelta(days=2))
    make_comment(thread, scores={})
    make_comment(thread, scores={"spam": 0.99})
    assert [(day.comments, day.flagged) for day in overview().context["days"][-3:]] == [
        (1, 0),
        (0, 0),
        (2, 1),
    ]
    erase_thread(admin, thread)
    assert overview().context["arrived"] == 0


def test_agreement_counts_only_standing_keeps_and_removals(community, moderator, overview):
    thread, rule = make_thread(community), community.rules.first()
    removed, kept, escalated, undone = (make_comment(thread, scores={"toxic": 0.99}) for _ in range(4))
    decide(moderator, [removed], Decision.Verdict.REMOVE, rule)
    decide(moderator, [kept], Decision.Verdict.KEEP)
    decide(moderator, [escalated], Decision.Verdict.ESCALATE)
    undo(moderator, decide(moderator, [undone], Decision.Verdict.REMOVE, rule).made)
    assert overview().context["agreements"] == [Agreement("toxic", removed=1, decided=2)]


def test_it_says_when_no_worker_is_alive_and_what_is_unscored(community, overview):
    make_comment(make_thread(community))
    response = overview()
    assert "No scoring worker is running" in response.text
    assert response.context["scoring"].waiting == 1
    Worker.objects.create(name="one", queues=["bulk"])
    assert "No scoring worker is running" not in overview().text


def test_it_lists_failed_imports_with_their_cause(community, admin, overview):
    for where, error in [(community, "Line 3 is cut short."), (make_community(), "Not for these eyes.")]:
        Upload.objects.create(
            by=admin, community=where, names=["a.json"], state=Upload.State.FAILED, error=error
        )
    page = overview().text
    assert "Line 3 is cut short." in page
    assert "Not for these eyes." not in page
