import base64
from io import BytesIO
from urllib.parse import quote

import PIL.Image
import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from moderation import network
from moderation.importers import limits, pictures
from moderation.models import Attachment, Comment, Image, Role, Thread
from moderation.queries.conversations import open_image
from tests.factories import conversation, make_community, make_user
from tests.imports.support import picture, run_import, zipped

pytestmark = pytest.mark.django_db
LOOPBACK = ["127.0.0.1/32"]


def showing(*images):
    return {"id": "t1", "title": "Look", "images": images, "comments": [{"id": "c1", "text": "Nice"}]}


def data_uri(content):
    return f"data:image/png;base64,{base64.b64encode(content).decode()}"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "GIF"])
def test_an_image_is_stored_upright_and_without_its_metadata(write, kind):
    exif = PIL.Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Ana Artist"})  # turned a quarter; the photographer
    write(picture(kind, (64, 32), exif=exif.tobytes(), comment=b"Ana Artist"), "photos/p")
    run_import(write(showing("photos/p")))
    (reference,) = conversation(Thread.objects.get()).images
    assert PIL.Image.open(BytesIO(open_image(reference))).size == ((64, 32) if kind == "GIF" else (32, 64))
    assert b"Ana" not in open_image(reference) + open_image(Image.objects.get().thumbnail.name)


def test_the_same_image_from_a_zip_and_a_data_uri_is_stored_once(write):
    thread = showing("p.png") | {"comments": [{"images": [data_uri(picture())]}]}
    report = run_import(write(zipped({"in/t.json": thread, "in/p.png": picture()})))
    assert (report["images"], report["stored_images"], Image.objects.count()) == (2, 2, 1)


def test_an_image_that_cannot_be_used_shows_as_missing_and_says_why(write, monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 1000)
    run_import(write(showing("gone.png", data_uri(b"<svg/>"), data_uri(picture()))))
    absent, wrong, huge = Attachment.objects.filter(image=None).values_list("problem", flat=True)
    assert ("not among" in absent, "not a JPEG" in wrong, huge) == (True, True, pictures.TOO_LARGE)


def test_a_thread_is_rescored_when_its_image_arrives_and_only_then(write):
    path = write(showing("p.png"))
    run_import(path)
    write(picture(), "p.png")
    for scoring in (Comment.Scoring.WAITING, Comment.Scoring.SCORED):
        Comment.objects.update(scoring=Comment.Scoring.SCORED)
        run_import(path)
        assert Comment.objects.get().scoring == scoring
    run_import(write(showing("p.png"), "elsewhere/t.json"))
    assert Attachment.objects.get().image


def test_a_replaced_image_is_deleted(write, django_capture_on_commit_callbacks):
    run_import(write(showing(data_uri(picture()))))
    old = Image.objects.get()
    with django_capture_on_commit_callbacks(execute=True):
        run_import(write(showing(data_uri(picture(colour="red")))))
    assert Image.objects.get() != old
    assert not default_storage.exists(old.file.name)


@pytest.mark.parametrize(("name", "kind"), [("image", "image/png"), ("thumbnail", "image/webp")])
def test_images_are_served_to_members_only(write, client, name, kind):
    run_import(write(showing(data_uri(picture()))))
    url = reverse(name, args=[Image.objects.get().pk])
    assert client.get(url).status_code == 302
    client.force_login(make_user(community=make_community(), role=Role.ADMIN))
    assert client.get(url).status_code == 404
    client.force_login(make_user(community=Thread.objects.get().community, role=Role.VIEWER))
    response = client.get(url)
    assert (response["Content-Type"], PIL.Image.open(BytesIO(response.getvalue())).size) == (kind, (40, 30))
    assert client.get(url, headers={"If-None-Match": response["ETag"]}).status_code == 304


def test_links_are_fetched_only_when_asked_and_the_thread_is_then_rescored(write, image_host, settings):
    settings.IMAGE_NETWORKS = LOOPBACK
    path = write(showing(f"{image_host.url}/go?to=/p.png"))
    run_import(path)
    run_import(path, "--fetch-images", "--dry-run")
    assert image_host.requests == []
    Comment.objects.update(scoring=Comment.Scoring.SCORED)
    for _ in range(2):
        assert run_import(path, "--fetch-images")["stored_images"] == 1
    assert image_host.requests == ["/go?to=/p.png", "/p.png"]
    assert Comment.objects.get().scoring == Comment.Scoring.WAITING


def test_a_community_can_fetch_by_default_and_each_failure_says_why(write, image_host, settings, monkeypatch):
    settings.IMAGE_NETWORKS = LOOPBACK
    monkeypatch.setattr(limits, "FETCH_SECONDS", 1)
    make_community("walks", fetch_images=True)
    links = [f"{image_host.url}/{name}" for name in ("gone", "page", "loop", "slow")]
    run_import(write(showing(*links)), "--community", "walks")
    problems = Attachment.objects.filter(wanted=False).values_list("problem", flat=True)
    for problem, cause in zip(problems, ["404", "not a JPEG", "302", "within 1 seconds"], strict=True):
        assert cause in problem


def test_a_private_address_is_refused_before_anything_is_sent(write, image_host):
    run_import(write(showing(f"{image_host.url}/p.png")), "--fetch-images")
    assert (Attachment.objects.get().problem, image_host.requests) == ("127.0.0.1 is a private address.", [])


def test_a_redirect_is_checked_as_the_first_address_was(image_host, monkeypatch):
    verdicts = iter([True, False])
    monkeypatch.setattr(network, "is_allowed", lambda address, allowed: next(verdicts))
    with pytest.raises(network.Refused):
        network.request(f"{image_host.url}/go?to={quote(image_host.url)}/p.png", redirects=3)
    assert len(image_host.requests) == 1


def test_https_is_fetched_only_with_a_trusted_certificate_for_that_name(secure_image_host, monkeypatch):
    def fetch(host):
        url = f"https://{host}:{secure_image_host.server_port}/p.png"
        return network.request(url, allowed=[*LOOPBACK, "::1/128"])

    with pytest.raises(network.NetworkError, match="certificate verify failed"):
        fetch("localhost")
    monkeypatch.setenv("SSL_CERT_FILE", secure_image_host.certificate)
    assert fetch("localhost").body == picture()
    with pytest.raises(network.NetworkError, match="certificate verify failed"):
        fetch("127.0.0.1")


def test_a_download_stops_at_its_limit(image_host):
    reply = network.request(f"{image_host.url}/p.png", max_bytes=10, allowed=LOOPBACK)
    assert (len(reply.body), reply.complete) == (10, False)


def test_the_address_check_tells_private_from_public():
    private = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1 :: ::1"
    private += " fe80::1 fd00::1 fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"
    assert [address for address in private.split() if network.is_allowed(address)] == []
    assert all(map(network.is_allowed, ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34"]))


@pytest.mark.parametrize("url", ["file:///photo.png", "http://", "http://[oops", "http://127.0.0.1:port/"])
def test_only_web_addresses_pass_the_check(url):
    with pytest.raises(network.Refused):
        network.check_url(url)
