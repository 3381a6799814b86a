"""The wheel, unpacked where nothing of the clone can be seen, is the whole product."""

import json
import re
import sys
import sysconfig
from zipfile import ZipFile

import requests
from hatchling.builders.wheel import WheelBuilder

from tests.support.site import ROOT
from tests.support.stack import Stack


def test_the_wheel_does_the_main_job_from_an_empty_folder(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(installed := tmp_path / "installed")
    assert {path.name for path in installed.glob("[!c]*")} == {"ml", "moderation", "webapp"}
    assert (installed / "moderation/examples/threads.json").exists()

    # -S skips the .pth file through which the environment knows the clone.
    checkrail = [sys.executable, "-S", "-m", "webapp"]
    site = Stack(tmp_path / "empty", {"web": [*checkrail, "serve", "--port", "{port}"]})
    site.env["PYTHONPATH"] = f"{installed}:{sysconfig.get_path('purelib')}"
    del site.env["DJANGO_SETTINGS_MODULE"]

    (site.folder / "thread.json").write_text(
        json.dumps({"comments": [{"text": "Which trail did you take?"}]})
    )
    result = site.call(*checkrail, "score", "thread.json")
    assert result.returncode == 0, result.stderr
    assert 0 <= json.loads(result.stdout)["comments"][0]["toxic"] <= 1
    assert not site.data.exists(), "Scoring a file needs no database and makes none"

    with site:
        page = requests.get(f"{site.url}/login/")
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page.text)
        assert page.ok and assets
        assert all(site.status(path) == 200 for path in [*assets, "/static/plotly/plotly.min.js"])
        site.set_up_admin()
        thread = site.scored(site.post_thread(["You are a stupid, worthless idiot."]))
        assert "toxic" in thread["comments"][0]["flags"]
