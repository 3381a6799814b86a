from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from moderation.models import Attachment, Comment, Image, Role, Thread, Upload
from moderation.tasks.uploads import MOST_ATTEMPTS, run_upload, wake_overdue
from tests.factories import conversation, make_community, make_thread, make_user
from tests.imports import exports
from tests.imports.support import as_bytes, outline, picture
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.django_db

DROP = """([name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([content], name));
  document.querySelector(".drop-zone").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


@pytest.fixture
def community():
    return make_community("walks")


@pytest.fixture
def moderator(client, community):
    client.force_login(user := make_user(community=community))
    return user


def send(client, **files):
    files = [SimpleUploadedFile(name, as_bytes(content)) for name, content in files.items()]
    url = client.post(reverse("upload"), {"files": files}).url
    run_upload(Upload.objects.latest("pk").pk)
    return url


def confirm(client, url, **fields):
    response = client.post(url, {"import": "", **fields})
    run_upload(Upload.objects.latest("pk").pk)
    return response


def raw_files(settings):
    return list(settings.MEDIA_ROOT.glob("uploads/*")) + list(settings.DATA.glob("reading/*"))


def test_a_dropped_table_is_previewed_corrected_and_imported(page_for, run_tasks, moderator):
    page = page_for(moderator)
    page.goto(reverse("upload"))
    page.evaluate(DROP, ["chat.csv", "who,date,text\nana,01/02/2026,<b>Lovely</b>\nben,02/02/2026,\n"])
    expect(page.get_by_role("heading", name="Reading")).to_be_visible()
    run_tasks("imports")
    expect(page.get_by_role("alert")).to_contain_text("could be day first or month first")
    page.get_by_label("01/02/2026 means").select_option("day-first")
    page.get_by_label("Author").select_option("who")
    page.get_by_role("button", name="Update the preview").click()
    run_tasks("imports")
    expect(page.get_by_text("<b>Lovely</b>")).to_be_visible()
    assert_accessible(page)
    assert not Thread.objects.exists()
    page.get_by_role("button", name="Import 1 thread").click()
    run_tasks("imports")
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()
    expect(page.get_by_role("row", name="Skipped")).to_contain_text("chat.csv, line 3")
    comment = Comment.objects.get()
    assert (comment.author, comment.created_at.month) == ("ana", 2)


def test_the_preview_names_the_hosts_and_what_the_export_lacks(client, moderator):
    page = client.get(send(client, thread=exports.REDDIT)).text
    assert "2 of 1,655 comments" in page
    assert "This server will contact i.example (2)" in page


@pytest.mark.parametrize("fetch", [True, False])
def test_linked_images_are_wanted_only_if_the_box_is_ticked(client, moderator, community, fetch):
    confirm(client, send(client, thread=exports.REDDIT), community=community.pk, fetch_images=fetch)
    assert {attachment.wanted for attachment in Attachment.objects.all()} == {fetch}


def test_an_image_sent_beside_its_thread_is_found_and_no_raw_file_remains(
    client, moderator, community, settings
):
    url = send(client, thread=exports.OWN | {"images": ["images/summit"]}, summit=picture())
    assert len(raw_files(settings)) == 2
    confirm(client, url, community=community.pk)
    assert Attachment.objects.get().image
    assert (raw_files(settings), Upload.objects.get().preview) == ([], {})


def test_an_unreadable_upload_says_why_and_is_deleted(client, moderator, settings):
    page = client.get(send(client, good=exports.OWN, bad="{oops")).text
    assert "bad, line 1: The JSON is broken" in page
    assert raw_files(settings) == []


def test_a_discarded_or_forgotten_upload_is_deleted(client, moderator, community, settings):
    url = send(client, one=exports.OWN)
    client.post(url + "discard/")
    confirm(client, url, community=community.pk)
    send(client, other=exports.OWN)
    Upload.objects.update(created_at=timezone.now() - timedelta(hours=25))
    wake_overdue()
    assert (raw_files(settings), Thread.objects.count()) == ([], 0)


@pytest.mark.parametrize(("deaths", "state"), [(1, Upload.State.DONE), (MOST_ATTEMPTS, Upload.State.FAILED)])
def test_a_dead_workers_import_is_taken_over_but_not_for_ever(client, moderator, community, deaths, state):
    client.post(send(client, thread=exports.OWN), {"import": "", "community": community.pk})
    Upload.objects.update(worker="dead", attempts=deaths)
    run_upload(Upload.objects.get().pk)
    assert Upload.objects.get().state == state


def test_a_moderator_imports_only_into_their_own_communities(client, moderator):
    url = send(client, thread=exports.REDDIT)
    for fields in ({"community": make_community().pk}, {"new_community": "mine"}):
        assert confirm(client, url, **fields).status_code == 200
    assert not Thread.objects.exists()


def test_a_site_admin_may_follow_the_communities_in_the_file(client):
    client.force_login(make_user(is_superuser=True))
    confirm(client, send(client, thread=exports.REDDIT))
    assert Thread.objects.get().community.name == "hiking"


def test_viewers_cannot_import_and_no_one_sees_anothers_upload(client, moderator, community):
    url = send(client, thread=exports.OWN)
    client.force_login(make_user(community=community, role=Role.VIEWER))
    assert client.get(url).status_code == 404
    for name in ("upload", "paste", "add_examples", "remove_examples"):
        assert client.post(reverse(name)).status_code == 403


def test_a_pasted_thread_keeps_its_names_replies_and_image(client, moderator, community):
    comments = "ben: Which trail?\r\nLooks steep.\r\n\r\n  ana: North: the long one.\r\n\r\ncho: Wow"
    for _ in range(2):
        image = SimpleUploadedFile("p.png", picture())
        fields = {"title": "Summit", "comments": comments, "image": image, "community": community.pk}
        response = client.post(reverse("paste"), fields)
    thread = Thread.objects.get()
    assert response.url == reverse("thread", args=[thread.pk])
    assert outline(conversation(thread)) == [
        ("c1", "", "ben", "Which trail?\nLooks steep."),
        ("c2", "c1", "ana", "North: the long one."),
        ("c3", "", "cho", "Wow"),
    ]
    assert Attachment.objects.get().image


def test_a_pasted_thread_with_a_bad_image_loses_no_typing(client, moderator, community):
    fields = {
        "comments": "Lovely view",
        "image": SimpleUploadedFile("p.png", b"no"),
        "community": community.pk,
    }
    page = client.post(reverse("paste"), fields).text
    assert "This is not a JPEG" in page
    assert "Lovely view" in page


def test_examples_are_marked_and_removing_them_leaves_the_rest(client, moderator, community):
    real = make_thread(community)
    for _ in range(2):
        client.post(reverse("add_examples"))
    assert (Thread.objects.filter(is_example=True).count(), Image.objects.count()) == (4, 2)
    client.post(reverse("remove_examples"))
    assert (Thread.objects.get(), Image.objects.count()) == (real, 0)
