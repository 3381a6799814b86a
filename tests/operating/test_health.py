from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from moderation.actions.scores import fail_comment
from moderation.actions.workers import report_alive
from moderation.models import Comment, Worker
from moderation.queries.workers import scoring_holdup
from tests.factories import make_comment

pytestmark = pytest.mark.django_db


def test_pages_forbid_framing_inline_scripts_and_outside_hosts(client):
    headers = client.get("/login/").headers
    assert headers["X-Frame-Options"] == "DENY"
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "http" not in policy


def test_readiness_says_whether_anything_is_scoring(client):
    assert client.get("/healthz").status_code == 200
    assert client.get("/readyz").json() == {"database": True, "broker": True, "scoring": False}
    report_alive("w", queues=["bulk"])
    assert client.get("/readyz").json()["scoring"]


def test_the_holdup_is_that_of_the_readiest_living_scoring_worker():
    report_alive("importer", queues=["imports"])
    assert "No scoring worker" in scoring_holdup()
    report_alive("new", queues=["bulk"], holdup="Loading the models.")
    report_alive("old", queues=["bulk"])
    assert scoring_holdup() == ""
    Worker.objects.filter(name="old").update(seen_at=timezone.now() - timedelta(minutes=5))
    assert scoring_holdup() == "Loading the models."


@pytest.mark.parametrize(("token", "sent"), [("", ""), ("", "Bearer "), ("right", "Bearer wrong")])
def test_metrics_need_their_token(client, settings, token, sent):
    settings.METRICS_TOKEN = token
    assert client.get("/metrics", headers={"Authorization": sent}).status_code == 401


def test_metrics_give_the_backlog_its_age_the_rate_and_failures(client, settings):
    settings.METRICS_TOKEN = "right"
    make_comment(imported_at=timezone.now() - timedelta(hours=1))
    rescored = make_comment(imported_at=timezone.now() - timedelta(days=30), scores={})
    Comment.objects.filter(pk=rescored.pk).update(scoring=Comment.Scoring.WAITING)
    fail_comment(make_comment(), "It broke.", retry=False)
    report_alive("w", queues=["bulk"], scored=41)

    text = client.get("/metrics", headers={"Authorization": "Bearer right"}).content.decode()
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    found = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert found["checkrail_backlog_comments",] == 2
    assert 3600 <= found["checkrail_backlog_age_seconds",] < 7200
    assert found["checkrail_failed_comments",] == 1
    assert found["checkrail_scored_comments_total", "w"] == 41
    assert (found["checkrail_workers", "bulk"], found["checkrail_workers", "imports"]) == (1, 0)
