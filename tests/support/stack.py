"""Checkrail as real processes, with the shipped models, in each of its two set-ups."""

import re
import subprocess
from contextlib import contextmanager, suppress
from itertools import count

import pytest
import requests
import yaml

from tests.support.servers import S3, Postgres, Redis, free_port, wait_until
from tests.support.site import ROOT, Site

ADMIN = {"username": "admin", "password": "rails and sleepers"}
serial = count(1)


class Stack(Site):
    """`services` names each process's command. The one called "web" must be given `--port {port}`."""

    def __init__(self, folder, services, **variables):
        test_bench = {
            "DJANGO_SETTINGS_MODULE": "tests.support.faults",
            "PYTHONPATH": str(ROOT),
            "CHECKRAIL_SWEEP_SECONDS": "1.5",
            "CHECKRAIL_WEBHOOK_NETWORKS": "127.0.0.1/32",
            "CHECKRAIL_METRICS_TOKEN": "metrics-secret",
        }
        super().__init__(folder, **{**variables, **test_bench})
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.services, self.processes = services, {}

    def __enter__(self):
        try:
            self.start("web")
            self.wait_until(lambda: self.status("/healthz") == 200, "the web server", revive=False)
            self.revive()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        for process in self.processes.values():
            process.kill()  # Workers of `serve` end with it, which a test checks.
            process.wait()

    def start(self, name):
        command = [part.format(port=self.port) for part in self.services[name]]
        with (self.folder / "log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                command, env=self.env, cwd=self.folder, stdout=log, stderr=log
            )

    def revive(self):
        """Docker's `restart: unless-stopped`, or an operator starting `serve` again."""
        for name in self.services:
            if name not in self.processes or self.processes[name].poll() is not None:
                self.start(name)

    def wait_until(self, condition, what, revive=True):
        def attempt():
            if revive:
                self.revive()
            return condition()

        try:
            return wait_until(attempt, what)
        except AssertionError as error:
            raise AssertionError(f"{error}. The log ends:\n{self.log[-4000:]}") from None

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def status(self, path):
        with suppress(requests.ConnectionError):
            return requests.get(self.url + path, timeout=60).status_code

    def set_up_admin(self):
        self.pages = requests.Session()
        link = re.search(r"http://\S+(/join/\S+)", self.log)[1]
        self.pages.get(self.url + link)
        self.submit(
            link, username=ADMIN["username"], password1=ADMIN["password"], password2=ADMIN["password"]
        )
        self.token = self.checkrail("create_token", "tests", "--role", "admin").split()[-1]

    def submit(self, path, files=None, **fields):
        """Posts a form as the admin, and gives the path that it led to."""
        token = {"X-CSRFToken": self.pages.cookies["csrftoken"], "Connection": "close"}
        reply = self.pages.post(self.url + path, fields, files=files, headers=token, timeout=60)
        assert reply.history, f"{path} answered {reply.status_code} without accepting the form"
        return reply.url.removeprefix(self.url)

    def api(self, path, body=None, token=None):
        url = path if "://" in path else f"{self.url}/api/v1/{path}"
        headers = {"Authorization": f"Bearer {token or self.token}"}
        return requests.request(
            "GET" if body is None else "POST", url, json=body, headers=headers, timeout=90
        )

    def post_thread(self, texts, **fields):
        comments = [{"id": f"c{number}", "text": text} for number, text in enumerate(texts)]
        reply = self.api(
            "threads/", {"id": f"t{next(serial)}", "title": "Boots", "comments": comments, **fields}
        )
        assert reply.status_code == 201, reply.text
        return reply.json()

    def scored(self, thread):
        def done():
            reply = self.api(thread["api_url"]).json()
            return reply["status"] != "waiting" and reply

        return self.wait_until(done, "the scores")


def compose_services():
    return yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


@contextmanager
def compose_processes(folder):
    """docker-compose.yml's own commands and variables, with its hosts moved to loopback."""
    described = compose_services()
    with Postgres() as postgres, Redis() as redis, S3() as s3:
        postgres.new_database("checkrail")
        passwords = {
            "CHECKRAIL_DATABASE_PASSWORD": postgres.password,
            "CHECKRAIL_REDIS_PASSWORD": redis.password,
        }
        variables = {
            name: re.sub(r"\$\{(\w+):\?.*?}", lambda found: passwords[found[1]], value)
            .replace("postgres:5432", f"127.0.0.1:{postgres.port}")
            .replace("redis:6379", f"127.0.0.1:{redis.port}")
            for name, value in described["web"]["environment"].items()
            if value
        }
        moved = {"0.0.0.0": "127.0.0.1", "8000": "{port}"}
        services = {
            name: [moved.get(part, part) for part in service["command"]]
            for name, service in described.items()
            if "build" in service and "profiles" not in service
        }
        services["second worker"] = services["worker"]
        with Stack(folder, services, **variables, **s3.new_bucket()) as running:
            running.postgres, running.redis = postgres, redis
            yield running


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """`checkrail serve`, with an admin. Tests share it, so each keeps to communities of its own."""
    with Stack(
        tmp_path_factory.mktemp("serve"), {"web": ["checkrail", "serve", "--port", "{port}"]}
    ) as running:
        running.set_up_admin()
        yield running


@pytest.fixture(scope="session")
def compose_stack(tmp_path_factory):
    """The same on PostgreSQL, Redis and S3, with two scoring workers."""
    with compose_processes(tmp_path_factory.mktemp("compose")) as running:
        running.set_up_admin()
        yield running
