"""A Checkrail installation outside the test's process, reached as an operator or a platform reaches it."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg

ROOT = Path(__file__).resolve().parents[2]
MODEL_VARIABLES = ("CHECKRAIL_BUNDLE", "CHECKRAIL_ENCODERS")


class Site:
    def __init__(self, folder, **variables):
        self.folder, self.data = folder, folder / "data"
        folder.mkdir(parents=True, exist_ok=True)
        own = ("CHECKRAIL_", "DJANGO_", "AWS_")
        inherited = {
            name: os.environ[name]
            for name in os.environ
            if name in MODEL_VARIABLES or not name.startswith(own)
        }
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.env = {**inherited, "PATH": path, "CHECKRAIL_DATA": str(self.data), **variables}

    def call(self, *command):
        return subprocess.run(
            list(map(str, command)), env=self.env, cwd=self.folder, capture_output=True, text=True
        )

    def checkrail(self, *arguments):
        result = self.call("checkrail", *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def sql(self, query):
        if url := self.env.get("CHECKRAIL_DATABASE_URL"):
            connection = psycopg.connect(url)
        else:
            connection = sqlite3.connect(self.data / "checkrail.sqlite3", timeout=60)
        with closing(connection):
            return connection.execute(query).fetchall()

    def value(self, query):
        rows = self.sql(query)
        return rows[0][0] if rows else None
