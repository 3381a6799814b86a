"""Real processes are killed in the middle of their work, and nothing that was accepted is lost."""

import os
import shutil
import signal
from contextlib import contextmanager

import pytest
import requests

from tests.stack.conftest import (
    assert_nothing_lost,
    community_key,
    post_lessons,
    remarks,
    start_import,
    upload_state,
)
from tests.support.poisons import KILLS, RAISES


@pytest.fixture
def site(either_stack):
    yield either_stack
    assert_nothing_lost(either_stack)


def hold_a_worker(site, during):
    """Gives a function that waits until one is held, and then gives the file that holds it."""
    held = site.data / f"held-{during}"
    (site.data / f"hold-{during}").touch()
    return lambda: site.wait_until(lambda: held.exists() and held.read_text() and held, f"a worker {during}")


@contextmanager
def worker_killed(site, during):
    wait = hold_a_worker(site, during)
    yield
    held = wait()
    os.kill(int(held.read_text()), signal.SIGKILL)
    held.unlink()


def decide(site, comment, action="remove"):
    reply = site.api(comment["api_url"] + "decisions/", {"action": action})
    assert reply.status_code == 201, reply.text
    return reply.json()


def test_a_worker_killed_while_scoring(site):
    with worker_killed(site, during="scoring"):
        thread = site.post_thread(remarks(60))
    assert [comment["status"] for comment in site.scored(thread)["comments"]] == ["scored"] * 60


def test_a_worker_killed_while_importing(site):
    threads = [
        {"id": f"i{n}", "community": "import", "comments": [{"text": text} for text in remarks(15)]}
        for n in range(4)
    ]
    with worker_killed(site, during="importing"):
        upload = start_import(site, threads)
    site.wait_until(lambda: upload_state(site, upload) == "done", "the import")
    stored = site.api("threads/?community=import").json()["results"]
    assert [len(site.scored(thread)["comments"]) for thread in stored] == [15] * 4


def test_a_worker_killed_while_retraining(site):
    thread = post_lessons(site, "learners")
    shipped = site.scored(thread)["model"]
    community = community_key(site, "learners")
    with worker_killed(site, during="retraining"):
        site.submit(f"/communities/{community}/retrain/")
    assert site.scored(site.post_thread(remarks(1), community="learners"))["model"] == shipped

    run = f"SELECT id, status, attempt FROM moderation_modelversion WHERE community_id = {community}"
    site.wait_until(lambda: site.sql(run)[0][1] not in ("waiting", "training"), "the training")
    ((version, status, attempts),) = site.sql(run)
    assert status == "ready" and attempts > 1

    site.submit(f"/models/{version}/promote/", despite_warnings="on")
    assert site.scored(site.post_thread(remarks(1), community="learners"))["model"].startswith(f"{shipped}+")


def assert_fails_alone(site, text):
    thread = site.post_thread(["Nice boots", text, "Which socks?"])
    comments = [site.api(comment["api_url"]).json() for comment in site.scored(thread)["comments"]]
    assert [comment["status"] for comment in comments] == ["scored", "failed", "scored"]
    assert comments[1]["failure"] and not comments[1]["flags"] and comments[1]["queue_state"] is None
    assert text not in site.log


def test_a_comment_that_crashes_the_scorer_fails_alone(site):
    assert_fails_alone(site, RAISES)
    assert "ValueError" in site.log


def test_a_comment_that_kills_every_worker_that_reads_it_fails_alone(stack):
    assert_fails_alone(stack, KILLS)


def test_the_web_process_killed_while_the_webhook_receiver_is_down(site, receiver):
    thread = site.post_thread(remarks(30), community="hooked")
    receiver.subscribe(site, "hooked")
    first, second = (decide(site, comment) for comment in thread["comments"][:2])
    assert site.api(first["api_url"] + "undo/", {}).ok
    site.wait_until(lambda: site.value("SELECT max(attempts) FROM moderation_delivery"), "a failed delivery")
    site.processes["web"].kill()
    site.processes["web"].wait()
    site.wait_until(lambda: site.status("/readyz") == 200, "the web server")

    receiver.open()
    site.wait_until(lambda: len(receiver.events) == 3, "the webhooks")
    about_first = [event["type"] for event in receiver.events.values() if event["data"]["comment_id"] == "c0"]
    assert about_first == ["decision.made", "decision.reversed"]
    assert [site.api(each["api_url"]).json()["standing"] for each in (first, second)] == [False, True]


def test_the_embedded_broker_emptied(stack):
    wait = hold_a_worker(stack, "scoring")
    first = stack.post_thread(remarks(2))
    held = wait()
    second = stack.post_thread(remarks(60))
    shutil.rmtree(stack.data / "broker", ignore_errors=True)
    held.unlink()
    assert [stack.scored(thread)["status"] for thread in (first, second)] == ["scored", "scored"]


def test_redis_down_and_back_empty(compose_stack, receiver):
    site = compose_stack
    site.redis.stop()
    try:
        thread = site.post_thread(remarks(5), community="unbrokered")
        receiver.open()
        receiver.subscribe(site, "unbrokered")
        decide(site, thread["comments"][0])
        ready = requests.get(f"{site.url}/readyz")
        assert ready.ok and not ready.json()["broker"]
    finally:
        site.redis.start()
    assert site.scored(thread)["status"] == "scored"
    site.wait_until(lambda: receiver.events, "the webhook")
    assert site.redis.password not in site.log


def test_postgresql_crashed_and_restarted(compose_stack):
    site = compose_stack
    thread = site.post_thread(remarks(200))
    decision = decide(site, thread["comments"][0])
    site.postgres.stop()
    try:
        assert (site.status("/healthz"), site.status("/readyz")) == (200, 503)
    finally:
        site.postgres.start()
    assert site.scored(thread)["status"] == "scored"
    assert site.api(decision["api_url"]).json()["standing"]
    assert_nothing_lost(site)
    assert site.postgres.password not in site.log
