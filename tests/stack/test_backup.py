import json
import stat
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest

from tests.stack.conftest import picture, remarks
from tests.support.servers import S3, Postgres
from tests.support.site import Site


def contents(backup):
    def read(name):
        return (
            [*map(json.loads, archive.read(name).splitlines())]
            if name.endswith(".jsonl")
            else archive.read(name)
        )

    with ZipFile(backup) as archive:
        return {name: read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def backup(stack, tmp_path_factory):
    """Made while comments keep arriving and being scored."""
    thread = stack.post_thread(["naïve 👩🏽‍🚒 \r\n", ""], community="backed up", images=[picture()])
    stack.scored(thread)
    assert stack.api(thread["comments"][0]["api_url"] + "decisions/", {"action": "keep", "note": "Fine"}).ok
    path = tmp_path_factory.mktemp("backup") / "checkrail.zip"
    with ThreadPoolExecutor(1) as operator:
        saving = operator.submit(stack.checkrail, "backup", path)
        while not saving.done():
            stack.scored(stack.post_thread(remarks(2), community="backed up"))
        assert "Saved" in saving.result()
    return path


def test_everything_goes_from_sqlite_to_postgresql_and_s3_and_back(stack, backup, tmp_path):
    with Postgres() as postgres, S3() as s3:
        large = Site(tmp_path / "large", CHECKRAIL_DATABASE_URL=postgres.new_database(), **s3.new_bucket())
        large.checkrail("restore", backup)
        large.checkrail("backup", second := tmp_path / "second.zip")
        assert not (large.data / "media").exists()
        large.checkrail("create_token", "new rows get new keys", "--role", "admin")
    small = Site(tmp_path / "small")
    small.checkrail("restore", second)
    small.checkrail("backup", third := tmp_path / "third.zip")

    first = contents(backup)
    assert first == contents(second) == contents(third)
    assert first["tables/moderation.decision.jsonl"] and any(
        name.startswith("files/images/") for name in first
    )
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    export = ("export_threads", "--community", "backed up")
    assert small.checkrail(*export).splitlines()[0] == stack.checkrail(*export).splitlines()[0]


def test_restoring_never_overwrites_a_site_in_use(stack, backup):
    thread = stack.post_thread(["Posted after the backup"])
    result = stack.call("checkrail", "restore", backup)
    assert result.returncode == 1 and "was left as it is" in result.stderr
    assert stack.api(thread["api_url"]).ok


def test_a_backup_cut_short_is_refused_clearly(stack, backup, tmp_path):
    (short := tmp_path / "short.zip").write_bytes(backup.read_bytes()[:-500])
    result = Site(tmp_path).call("checkrail", "restore", short)
    assert result.returncode == 1 and "Cannot restore" in result.stderr and "Traceback" not in result.stderr
