"""The main job, in a browser, against `checkrail serve` and the shipped models."""

import json
from zipfile import ZipFile

from playwright.sync_api import expect
from sklearn.datasets import load_sample_images

from tests.support.stack import ADMIN

INSULT = "You are a stupid, worthless idiot and everyone hates you."
THREAD = {
    "id": "garden",
    "community": "gardening",
    "title": "First dahlia of the year",
    "images": ["images/flower.jpg"],
    "comments": [
        {"id": "c1", "author": "ben", "text": "What a colour! Did you grow it from a tuber?"},
        {"id": "c2", "parent_id": "c1", "author": "ana", "text": "Yes, I planted it in April in full sun."},
        {"id": "c3", "parent_id": "c2", "author": "cal", "text": INSULT},
        {"id": "c4", "parent_id": "c1", "author": "dee", "text": "Lift the tubers before the first frost."},
    ],
}


def test_from_an_upload_to_a_corrected_label(stack, new_page, tmp_path):
    (flower,) = [path for path in load_sample_images().filenames if path.endswith("flower.jpg")]
    with ZipFile(upload := tmp_path / "garden.zip", "w") as archive:
        archive.writestr("thread.json", json.dumps(THREAD))
        archive.write(flower, "images/flower.jpg")

    page = new_page(base_url=stack.url)
    page.goto("/")
    page.get_by_label("Username").fill(ADMIN["username"])
    page.get_by_label("Password").fill(ADMIN["password"])
    page.get_by_role("button", name="Sign in").click()
    page.locator("a[href='/import/']").first.click()
    page.wait_for_load_state()
    page.locator("input[type=file]").set_input_files(upload)
    page.locator("button[name=import]").click()
    page.get_by_role("link", name=THREAD["title"]).click()

    (thread,) = stack.api("threads/?community=gardening").json()["results"]
    stack.scored(thread)
    comment = page.locator("article.comment", has_text="worthless")
    expect(comment.locator(".flags")).to_contain_text("Toxic")
    comment.click()
    expect(comment.locator("mark", has_text="idiot")).to_be_visible()
    expect(page.locator("#collaboration .bars .point")).to_have_count(9)
    expect(page.locator("#details .scatterlayer .trace")).to_have_count(3)
    assert page.locator(".post img").first.evaluate("image => image.naturalWidth") > 0
    stack.wait_until(
        lambda: not stack.sql("SELECT id FROM moderation_image WHERE caption = ''"), "the caption"
    )

    page.keyboard.press("l")
    page.locator("label:has(#answer-spam-true)").click()
    expect(page.locator("#label-dialog").get_by_role("status")).to_have_text("Saved")
    page.keyboard.press("Escape")
    page.keyboard.press("f")
    expect(comment).to_contain_text("by admin")

    exported = json.loads(stack.checkrail("export_threads", "--community", "gardening"))
    assert {each["id"]: each.get("labels") for each in exported["comments"]}["c3"]["spam"] is True
