import requests

from tests.stack.conftest import remarks
from tests.support.stack import compose_services


def test_each_services_health_check_passes_on_its_running_command(compose_stack):
    for name in ("web", "worker", "importer", "scheduler"):
        _, *check = compose_services()[name]["healthcheck"]["test"]
        check = [part.replace("8000", str(compose_stack.port)) for part in check]
        compose_stack.wait_until(
            lambda check=check: compose_stack.call(*check).returncode == 0, f"{name}'s health"
        )
    assert compose_stack.call("checkrail", "worker", "--check", "bulk", "errands").returncode == 1


def test_two_workers_share_a_backlog_and_score_nothing_twice(compose_stack):
    site = compose_stack

    def metric(name):
        reply = requests.get(f"{site.url}/metrics", headers={"Authorization": "Bearer metrics-secret"})
        return [float(line.split()[-1]) for line in reply.text.splitlines() if line.startswith(name)]

    def after_a_heartbeat():
        now = site.value("SELECT now()")
        site.wait_until(lambda: site.value("SELECT min(seen_at) FROM moderation_worker") > now, "heartbeats")
        return sum(metric("checkrail_scored_comments_total"))

    site.wait_until(lambda: metric('checkrail_workers{queue="bulk"}') == [2], "both workers")
    site.wait_until(lambda: metric("checkrail_backlog_comments") == [0], "the backlog to empty")
    before = after_a_heartbeat()
    threads = [site.post_thread(remarks(80)) for _ in range(3)]
    assert [site.scored(thread)["status"] for thread in threads] == ["scored"] * 3
    site.wait_until(lambda: after_a_heartbeat() >= before + 240, "the counts")
    assert after_a_heartbeat() == before + 240
