"""A Checkrail site to measure: its data folder, its real processes, and requests to them."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import django
from django.conf import settings
from django.core.management import call_command
lazy from django.contrib.auth.models import User
lazy from django.test import Client

lazy from moderation.actions.tokens import create_token
lazy from moderation.models import Role

CHECKRAIL = str(Path(sys.executable).with_name("checkrail"))
CSRF_TOKEN = "b" * 32
POLL_SECONDS = 0.025


@contextmanager
def new_site(folder: str | None = None, database_url: str = "") -> Iterator[Path]:
    """Points this process and its children at a scratch folder, never at the user's own data."""
    with TemporaryDirectory() as scratch:
        os.environ.update(
            CHECKRAIL_DATA=folder or scratch,
            CHECKRAIL_DATABASE_URL=database_url,
            CHECKRAIL_REDIS_URL="",
            CHECKRAIL_S3_BUCKET="",
            CHECKRAIL_LOG_LEVEL="WARNING",
            DJANGO_SETTINGS_MODULE="webapp.settings",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        yield settings.DATA


@dataclass
class Site:
    url: str
    pid: int
    cookies: dict[str, str] = field(default_factory=dict)
    token: str = ""

    def sign_in(self, username: str) -> None:
        user, _ = User.objects.get_or_create(username=username, defaults={"is_superuser": True})
        (client := Client()).force_login(user)
        session = settings.SESSION_COOKIE_NAME
        self.cookies = {session: client.cookies[session].value, settings.CSRF_COOKIE_NAME: CSRF_TOKEN}

    def page(self, path: str, form: dict[str, Any] | None = None) -> bytes:
        cookies = "; ".join(map("=".join, self.cookies.items()))
        headers = {"Cookie": cookies, "X-CSRFToken": CSRF_TOKEN, "Authorization": f"Bearer {self.token}"}
        with urlopen(Request(self.url + path, form and urlencode(form).encode(), headers)) as reply:
            return reply.read()

    def api(self, url: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        with urlopen(Request(url, json.dumps(body).encode() if body else None, headers)) as reply:
            return json.load(reply)

    def post_until_scored(self, url: str, body: object, pause: float = POLL_SECONDS) -> Any:
        found = self.api(url, body)
        while found["status"] == "waiting":
            time.sleep(pause)
            found = self.api(found["api_url"])
        if found["status"] != "scored":
            raise SystemExit(f"{found['api_url']} could not be scored.")
        return found

    def worker_pids(self) -> list[int]:
        lists = Path(f"/proc/{self.pid}/task").glob("*/children")
        return [int(pid) for each in lists for pid in each.read_text().split()]


@contextmanager
def serving(*options: str) -> Iterator[Site]:
    token = create_token(None, f"benchmark {time.time_ns()}", Role.ADMIN, [])
    command = [CHECKRAIL, "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as server:
        try:
            assert server.stdout
            yield Site(re.findall(r"http://[^/]+", server.stdout.readline())[0], server.pid, token=token)
        finally:
            server.terminate()


def peak_megabytes(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def median_and_p95(seconds: Sequence[float]) -> str:
    """In milliseconds, as two cells of a table."""
    return f"{1000 * median(seconds):.0f} | {1000 * quantiles(seconds, n=20, method='inclusive')[-1]:.0f}"
