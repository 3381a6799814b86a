import os
import subprocess

import pytest
import yaml

from tests.support.programs import program
from tests.support.site import ROOT

PASSWORDS = {"CHECKRAIL_DATABASE_PASSWORD": "one", "CHECKRAIL_REDIS_PASSWORD": "two"}


@pytest.fixture
def configuration(tmp_path):
    """Reading the file needs no Docker engine."""

    def read(**variables):
        (dotenv := tmp_path / ".env").write_text("".join(f"{name}={variables[name]}\n" for name in variables))
        command = [program("docker-compose"), "--env-file", dotenv, "--profile", "gpu", "config"]
        return subprocess.run(command, cwd=ROOT, env={"PATH": os.defpath}, capture_output=True, text=True)

    return read


def test_compose_accepts_it_and_every_service_has_a_health_check(configuration):
    result = configuration(**PASSWORDS)
    assert result.returncode == 0, result.stderr
    services = yaml.safe_load(result.stdout)["services"]
    assert services.keys() == {"web", "worker", "gpu-worker", "importer", "scheduler", "postgres", "redis"}
    assert all(service["healthcheck"]["test"] for service in services.values())
    assert [name for name in services if "ports" in services[name]] == ["web"]


@pytest.mark.parametrize("given", PASSWORDS)
def test_no_password_has_a_default(configuration, given):
    result = configuration(**{given: "one"})
    assert result.returncode and "set it in .env" in result.stderr
