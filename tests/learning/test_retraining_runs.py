from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from moderation.actions.retraining import cancel_retraining, claim_run, start_retraining
from moderation.actions.workers import report_alive
from moderation.models import Consensus, ModelVersion
from moderation.queries.model_versions import active_version
from moderation.tasks.retraining import Progress, Stopped, wake_overdue
from tests.learning.helpers import finished_version, label_comments


@pytest.fixture
def labelled(admin, community):
    label_comments(admin, community)


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_too_few_labels_says_how_many_more(client, admin, community):
    label_comments(admin, community, training=3, held_out=8)
    client.force_login(admin)
    page = client.post(reverse("retrain", args=[community.pk]), follow=True)

    assert "27 to train on and 2 in held-out threads" in page.text
    assert not ModelVersion.objects.exists()


def test_the_button_starts_one_run_for_an_admin_alone(client, mia, admin, community, labelled):
    url = reverse("retrain", args=[community.pk])
    client.force_login(mia)
    assert client.post(url).status_code == 403

    client.force_login(admin)
    client.post(url)
    assert "No training worker is running" in client.post(url, follow=True).text
    assert ModelVersion.objects.get().started_by == admin


def test_progress_shows_until_a_cancel_stops_the_run(client, admin, community, labelled):
    run = claim_run(start_retraining(admin, community).pk, "worker")
    assert claim_run(run.pk, "another") is None
    Progress(run).report(0.25, 0.75)
    client.force_login(admin)
    url = reverse("model_version", args=[run.pk])
    page = client.get(url, headers={"HX-Request": "true"}).text
    assert "25% done" in page
    assert "[0.75]" in page

    cancel_retraining(admin, run)
    with pytest.raises(Stopped):
        Progress(run).save(status=ModelVersion.Status.READY)
    assert client.get(url, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "Training was cancelled" in client.get(url).text


def test_a_dead_workers_run_is_handed_out_again_and_fails_the_third_time(admin, community, labelled):
    pk = start_retraining(admin, community).pk
    first = claim_run(pk, "dead")
    wake_overdue()
    assert claim_run(pk, "dead too")
    with pytest.raises(Stopped):
        Progress(first).report(0.5)

    wake_overdue()
    claim_run(pk, "dead as well")
    wake_overdue()
    assert ModelVersion.objects.get().status == "failed"


def test_a_living_worker_keeps_its_run(admin, community, labelled):
    report_alive("alive", queues=["training"])
    claim_run(start_retraining(admin, community).pk, "alive")
    wake_overdue()
    assert ModelVersion.objects.get().status == "training"


def test_a_lost_message_is_sent_again(admin, community, labelled, django_capture_on_commit_callbacks):
    community.model_versions.create(number=1, woken_at=days_ago(1))
    with django_capture_on_commit_callbacks() as sent:
        wake_overdue()
        wake_overdue()
    assert len(sent) == 1


@pytest.mark.parametrize(("trained", "last_label", "runs"), [(8, 1, 2), (6, 1, 1), (8, 9, 1)])
def test_the_schedule_trains_when_due_and_labels_have_changed(
    client, admin, community, labelled, trained, last_label, runs
):
    finished_version(community, started_at=days_ago(trained))
    Consensus.objects.update(at=days_ago(last_label))
    client.force_login(admin)
    client.post(reverse("schedule_retraining", args=[community.pk]), {"days": "7"})
    wake_overdue()
    wake_overdue()

    assert community.model_versions.count() == runs
    assert active_version(community.pk) is None


def test_after_an_upgrade_the_shipped_model_serves_and_one_candidate_is_trained(
    client, admin, community, labelled
):
    finished_version(community, base_version="older", active=True)
    wake_overdue()
    cancel_retraining(admin, community.model_versions.get(number=2))
    wake_overdue()

    assert active_version(community.pk) is None
    assert community.model_versions.count() == 2
    client.force_login(admin)
    assert "An upgrade replaced" in client.get(reverse("models")).text
