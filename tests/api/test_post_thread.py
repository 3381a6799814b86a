import base64
import json
from io import BytesIO

import PIL.Image
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from moderation.models import Attachment, AuditEntry, Comment, Community, Image, Role, Thread
from tests.api.conftest import api_for
from tests.factories import make_community

THREAD = {
    "id": "t1",
    "title": "Finally made it up here",
    "comments": [{"id": "c1", "text": "Which trail?"}, {"id": "c2", "parent_id": "c1", "text": "North"}],
}


def png(colour="steelblue"):
    PIL.Image.new("RGB", (8, 8), colour).save(picture := BytesIO(), "PNG")
    return picture.getvalue()


def test_a_posted_thread_waits_at_its_api_url(api):
    reply = api.post("threads/", THREAD)
    assert reply.status_code == 201
    thread = api.get(reply.json()["api_url"]).json()
    assert (thread["id"], thread["community"], thread["status"]) == ("t1", "pics", "waiting")
    assert [(each["id"], each["toxic"]) for each in thread["comments"]] == [("c1", None), ("c2", None)]
    assert "No scoring worker" in thread["holdup"]
    assert api.get(reply.json()["comments"][1]["api_url"]).json()["text"] == "North"


@pytest.mark.parametrize("posted", [THREAD, {"comments": [{"text": "Hello"}, {"text": "Hello"}]}])
def test_posting_twice_changes_nothing(api, posted):
    first = api.post("threads/", posted).json()
    before = list(Comment.objects.values()), AuditEntry.objects.count()
    again = api.post("threads/", posted)
    assert again.status_code == 200
    assert (again.json()["api_url"], again.json()["unchanged_comments"]) == (first["api_url"], 2)
    assert (list(Comment.objects.values()), AuditEntry.objects.count()) == before


def test_a_known_thread_takes_further_comments_and_keeps_its_post(api):
    api.post("threads/", THREAD)
    reply = api.post("threads/", {"id": "t1", "comments": [{"id": "c3", "text": "Lovely"}]}).json()
    assert (reply["title"], reply["comment_count"], reply["new_comments"]) == (THREAD["title"], 3, 1)


def test_what_cannot_be_read_is_reported_and_the_rest_is_stored(api):
    comments = [{"author": None, "text": "Still here", "created_at": "last Tuesday"}, {"author": "ben"}]
    reply = api.post("threads/", {"title": "Mixed", "comments": comments}).json()
    assert (reply["new_comments"], reply["skipped"]) == (1, 1)
    assert "last Tuesday" in reply["problems"][0]
    assert reply["problems"][1] == "Comment 2 of the request: The comment has no text."


@pytest.mark.parametrize("body", [{}, [], "text", {"comments": "none"}, {"title": "A", "comments": [{}]}])
def test_what_is_no_thread_is_refused_and_stores_nothing(api, body):
    reply = api.post("threads/", body)
    assert (reply.status_code, reply.json()["error"]["code"]) == (400, "invalid")
    assert not Thread.objects.exists()


def test_half_a_surrogate_and_nul_are_stored(api):
    reply = api.send("threads/", json.dumps({"title": "a\0b", "comments": [{"text": "nice try \ud83d"}]}))
    assert api.get(reply.json()["comments"][0]["api_url"]).json()["text"] == "nice try \ufffd"


def test_an_image_comes_as_a_data_uri(api):
    uri = "data:image/png;base64," + base64.b64encode(png()).decode()
    assert api.post("threads/", {**THREAD, "images": [uri]}).json()["problems"] == []
    assert Attachment.objects.get().image.width == 8


def test_images_come_as_files_named_by_part_or_by_file_name(api):
    thread = {"images": ["photos/summit.png"], "comments": [{"text": "Mine", "images": ["lake.png"]}]}
    form = {
        "json": json.dumps(thread),
        "photos/summit.png": SimpleUploadedFile("x.png", png()),
        "file": SimpleUploadedFile("lake.png", png("teal")),
    }
    assert api.post("threads/", form, format="multipart").json()["problems"] == []
    assert Image.objects.count() == 2


def test_a_path_never_reads_the_servers_disk(api, tmp_path, monkeypatch):
    (tmp_path / "private.png").write_bytes(png())
    monkeypatch.chdir(tmp_path)
    paths = ["private.png", str(tmp_path / "private.png"), (tmp_path / "private.png").as_uri()]
    problems = api.post("threads/", {**THREAD, "images": paths}).json()["problems"]
    assert ["is missing" in problem for problem in problems] == [True] * 3
    assert not Image.objects.exists()


def test_a_site_wide_token_creates_the_community(db):
    assert api_for(Role.ADMIN).post("threads/", {**THREAD, "community": "hiking"}).status_code == 201
    assert Community.objects.get(name="hiking").threads.count() == 1


def test_other_tokens_cannot_tell_a_foreign_community_from_an_unknown_one(pics):
    make_community("secret")
    api = api_for(Role.ADMIN, pics)
    replies = [api.post("threads/", {**THREAD, "community": name}) for name in ("secret", "unknown")]
    assert [reply.status_code for reply in replies] == [403, 403]
    assert replies[0].json() == replies[1].json()
    assert Community.objects.count() == 2


def test_a_token_with_several_communities_must_name_one(pics):
    api = api_for(Role.MODERATOR, pics, make_community("maps"))
    assert api.post("threads/", THREAD).json()["error"]["fields"][0]["field"] == "community"
    assert api.post("threads/", {**THREAD, "community": "maps"}).json()["community"] == "maps"
