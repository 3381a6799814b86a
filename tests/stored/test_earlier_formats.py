"""What any release stored, every later release opens. If this fails, write a migration."""

import json
import tarfile
from pathlib import Path

import pytest
from django.core.management import call_command

from ml.bundle import load_bundle
from tests.stored.layout import write_bundle
from tests.support.site import ROOT, Site

STORED = Path(__file__).parent
FORMATS = ["format-1"]


def assert_usable(site):
    threads = [json.loads(line) for line in site.checkrail("export_threads").splitlines()]
    labels = [comment.get("labels") or {} for thread in threads for comment in thread["comments"]]
    assert (len(threads), sum(each.get("spam") is True for each in labels)) == (21, 40)
    site.checkrail("shell", "--no-imports", "--command", "import tests.stored.opening")


@pytest.mark.parametrize("name", FORMATS)
def test_a_data_folder_opens(tmp_path, name):
    site = Site(tmp_path, PYTHONPATH=str(ROOT))
    with tarfile.open(STORED / name / "data.tar.xz") as archive:
        archive.extractall(site.data, filter="data")
    assert_usable(site)


@pytest.mark.parametrize("name", FORMATS)
def test_a_backup_opens(tmp_path, name):
    site = Site(tmp_path, PYTHONPATH=str(ROOT))
    site.checkrail("restore", STORED / name / "backup.zip")
    assert_usable(site)


@pytest.mark.parametrize("name", FORMATS)
def test_a_bundle_opens(tmp_path, name):
    write_bundle(json.loads((STORED / name / "bundle.json").read_text()), tmp_path)
    manifest, network = load_bundle(tmp_path)
    assert manifest.thresholds["threat"] > 0
    assert all(each.eq(1).all() for each in network.state_dict().values())


@pytest.mark.django_db
def test_every_change_of_a_table_has_its_migration():
    call_command("makemigrations", "--check", "--dry-run")
