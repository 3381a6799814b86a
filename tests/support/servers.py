"""Real PostgreSQL, Redis and S3 servers on loopback, each with a folder and a port of its own.

`python -m tests.support.servers COMMAND...` runs a command, such as pytest, with the tests on PostgreSQL.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psycopg
import pytest
import redis

from tests.support.programs import program


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=180):
    """The limit is far beyond what is needed: it ends a hang, and measures nothing."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return result


class Server:
    stop_signal = signal.SIGTERM
    user = None

    def __enter__(self):
        self.port, self.password = free_port(), secrets.token_hex(8)
        self.folder = tempfile.mkdtemp(prefix="checkrail-server-")
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def launch(self, command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, cwd=self.folder, user=self.user, **quiet)

    def start(self):
        self.process = self.launch(self.command())
        wait_until(lambda: self.process.poll() is not None or self.answers(), type(self).__name__)
        assert self.process.poll() is None, f"{self.command()[0]} did not start"

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # No shutdown checkpoint: the next start recovers as from a crash.
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=checkrail", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        assert self.launch([program("initdb"), *options, "data"]).wait() == 0

    def command(self):
        return [program("postgres"), "-D", "data", "-F", "-k", "", "-h", "127.0.0.1", "-p", str(self.port)]

    def url(self, database="postgres"):
        return f"postgresql://checkrail:{self.password}@127.0.0.1:{self.port}/{database}"

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True

    def new_database(self, name=None):
        name = name or f"d{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Server):
    def command(self):
        options = ["--save", "", "--requirepass", self.password, "--bind", "127.0.0.1"]
        return [program("redis-server", "valkey-server"), *options, "--port", str(self.port)]

    def answers(self):
        with (
            suppress(redis.ConnectionError),
            redis.from_url(f"redis://:{self.password}@127.0.0.1:{self.port}") as client,
        ):
            return client.ping()


class S3(Server):
    def command(self):
        return [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(self.port)]

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    def new_bucket(self):
        """The variables that point Checkrail at it."""
        import boto3

        bucket, endpoint = f"b{secrets.token_hex(4)}", f"http://127.0.0.1:{self.port}"
        keys = {"aws_access_key_id": "checkrail", "aws_secret_access_key": self.password}
        boto3.client("s3", "us-east-1", endpoint_url=endpoint, **keys).create_bucket(Bucket=bucket)
        return {
            "CHECKRAIL_S3_BUCKET": bucket,
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            **{name.upper(): value for name, value in keys.items()},
        }


if __name__ == "__main__":
    try:
        with Postgres() as server:
            sys.exit(
                subprocess.call(sys.argv[1:], env={**os.environ, "CHECKRAIL_TEST_DATABASE_URL": server.url()})
            )
    except pytest.skip.Exception as reason:
        print(f"Skipped the run on PostgreSQL: {reason}")
