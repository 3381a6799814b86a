import pytest
from celery import current_app
from django.conf import settings
from django.db import transaction

from moderation.tasks.sweep import sweep
from moderation.wake import wake

SEND = "moderation.tasks.webhooks.send_webhooks"


def test_a_message_leaves_only_when_its_transaction_commits(run_tasks):
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        wake(SEND)
        raise ZeroDivisionError
    assert run_tasks("errands") == []
    with transaction.atomic():
        wake(SEND)
    assert run_tasks("errands") == [SEND]


def test_the_embedded_broker_queues_a_call_once_and_survives_an_emptied_file(run_tasks):
    for _ in range(3):
        wake(SEND)
    (settings.DATA / "broker/errands/0-cut-short.json").touch()
    assert run_tasks("errands") == [SEND]
    wake(SEND)
    assert run_tasks("errands") == [SEND]


def test_only_scoring_runs_in_the_scoring_process():
    current_app.loader.import_default_modules()
    tasks = [name for name in current_app.tasks if name.startswith("moderation.")]
    queues = {name.split(".", 2)[2]: current_app.amqp.router.route({}, name)["queue"].name for name in tasks}
    assert {name for name in queues if queues[name] in ("interactive", "bulk")} == {
        "scoring.score_live",
        "scoring.score_backlog",
    }
    assert (queues["retraining.retrain"], queues["webhooks.send_webhooks"]) == ("training", "errands")


def test_one_modules_fault_does_not_stop_the_sweep(db, monkeypatch, caplog):
    swept = []
    monkeypatch.setattr("moderation.tasks.heartbeat.wake_overdue", lambda: 1 / 0)
    monkeypatch.setattr("moderation.tasks.webhooks.wake_overdue", lambda: swept.append(True))
    sweep()
    assert swept
    assert [record.getMessage() for record in caplog.records] == [
        "The sweep failed in moderation.tasks.heartbeat."
    ]
