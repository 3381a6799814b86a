"""Stores a small site as this release writes it: `python -m tests.stored.make NAME`.

Run it for a release that changes a stored format, under a new name. Never replace an earlier one.
"""

import json
import sqlite3
import sys
import tarfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.stack.conftest import community_key, picture, post_lessons
from tests.stored.layout import shipped_layout
from tests.support.stack import Stack

TEXTS = ["Which trail did you take? 🥾", "You are a stupid, worthless idiot and everyone hates you."]


def fill(site):
    site.set_up_admin()
    thread = site.post_thread(TEXTS, id="first", community="hiking", images=[picture()])
    rude = site.scored(thread)["comments"][1]["api_url"]
    site.wait_until(lambda: site.api(rude + "explanation/").json()["status"] == "explained", "the words")
    assert site.api(rude + "decisions/", {"action": "remove", "rule": 1, "note": "Second time"}).ok

    site.scored(post_lessons(site, "hiking"))
    page = site.submit(f"/communities/{community_key(site, 'hiking')}/retrain/")
    site.wait_until(lambda: site.value("SELECT status FROM moderation_modelversion") == "ready", "training")
    site.submit(f"{page}promote/", despite_warnings="on")
    site.wait_until(lambda: not site.sql("SELECT 1 FROM moderation_rescoring"), "rescoring")
    site.wait_until(lambda: not site.sql("SELECT 1 FROM moderation_comment WHERE scoring = 0"), "rescoring")


def main(name):
    (folder := Path(__file__).parent / name).mkdir(exist_ok=True)
    (folder / "bundle.json").write_text(json.dumps(shipped_layout()))
    with TemporaryDirectory() as scratch:
        site = Stack(Path(scratch), {"web": ["checkrail", "serve", "--port", "{port}"]})
        del site.env["DJANGO_SETTINGS_MODULE"]
        with site:
            fill(site)
        site.checkrail("backup", folder / "backup.zip")
        (folder / "backup.zip").chmod(0o644)
        with closing(sqlite3.connect(site.data / "checkrail.sqlite3", isolation_level=None)) as database:
            database.executescript("DELETE FROM django_session; VACUUM")
        with tarfile.open(folder / "data.tar.xz", "w:xz") as archive:
            for part in ("checkrail.sqlite3", "media"):
                archive.add(site.data / part, part)


if __name__ == "__main__":
    main(*sys.argv[1:])
