import socket
import stat

import pytest

from tests.support.site import Site


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CHECKRAIL_URL", "moderation.example.org"),
        ("CHECKRAIL_DATABASE_URL", "mysql://user:hunter2@localhost/checkrail"),
        ("CHECKRAIL_REDIS_URL", "localhost:6379"),
        ("CHECKRAIL_SWEEP_SECONDS", "soon"),
        ("CHECKRAIL_LOG_LEVEL", "loud"),
    ],
)
def test_a_bad_setting_stops_the_start_and_is_named(tmp_path, name, value):
    result = Site(tmp_path, **{name: value}).call("checkrail", "serve")
    assert result.returncode == 1 and name in result.stderr
    assert "Traceback" not in result.stderr and "hunter2" not in result.stderr


def test_each_site_makes_a_secret_key_of_its_own_and_keeps_it_private(tmp_path):
    first, second = Site(tmp_path / "first"), Site(tmp_path / "second")
    show = ("python", "-c", "from webapp.settings import SECRET_KEY; print(SECRET_KEY)")
    key = first.call(*show).stdout
    assert len(key) > 50 and key == first.call(*show).stdout != second.call(*show).stdout
    assert stat.S_IMODE(first.data.stat().st_mode) == 0o700
    assert stat.S_IMODE((first.data / "secret-key").stat().st_mode) == 0o600


def test_a_port_in_use_is_a_clear_error(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = site.call("checkrail", "serve", "--port", taken.getsockname()[1])
    assert result.returncode == 1 and "Choose another with --port" in result.stderr


def test_neither_the_web_process_nor_the_sweep_loads_torch(site):
    code = (
        "import sys, webapp.wsgi, webapp.urls, webapp; webapp.celery_app.loader.import_default_modules();"
        "print(sorted({'torch', 'transformers', 'captum'} & sys.modules.keys()))"
    )
    result = site.call("python", "-c", code)
    assert result.stdout == "[]\n", result.stderr
