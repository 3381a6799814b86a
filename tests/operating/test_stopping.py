import os
import signal
import socket
from pathlib import Path

import pytest
import requests

from tests.support.servers import wait_until
from tests.support.stack import Stack


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    # Where nothing reaps orphans, as in some containers, an ended one stays listed.
    status = Path(f"/proc/{pid}/stat")
    return not (status.exists() and ") Z " in status.read_text())


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_no_worker_outlives_the_server(tmp_path, how):
    # With no models to load the test is quick, and shows that their absence is reported.
    nowhere = {"CHECKRAIL_ENCODERS": str(tmp_path / "nowhere")}
    with Stack(tmp_path, {"web": ["checkrail", "serve", "--port", "{port}"]}, **nowhere) as site:
        site.wait_until(lambda: site.value("SELECT count(*) FROM moderation_worker") == 3, "the workers")
        site.wait_until(lambda: "CHECKRAIL_ENCODERS is set, but" in site.log, "the reason")
        assert requests.get(f"{site.url}/readyz").json() == {
            "database": True,
            "broker": True,
            "scoring": False,
        }
        pids = [int(name.split(":")[1]) for (name,) in site.sql("SELECT name FROM moderation_worker")]

        site.processes["web"].send_signal(how)
        status = site.processes["web"].wait(60)
        if how == signal.SIGKILL:
            wait_until(lambda: not any(map(is_running, pids)), "the workers to end")
        else:
            assert status == 0 and not any(map(is_running, pids))
            assert not site.sql("SELECT name FROM moderation_worker")
        assert f"Checkrail is running at {site.url}/" in site.log and "Traceback" not in site.log
        socket.create_server(("127.0.0.1", site.port)).close()
