from django.urls import reverse
from playwright.sync_api import expect

from moderation.actions.labels import set_labels
from moderation.models import Decision, Label
from tests.factories import make_comment
from tests.learning.helpers import finished_version, judged, standing
from tests.support.browser import assert_accessible


def test_two_keys_correct_a_label_and_decide_nothing(page_for, mia, comment):
    page = page_for(mia)
    page.goto("/")
    expect(page.get_by_text(comment.text).first).to_be_visible()
    # Typed without a pause, before the panel has loaded. In the queue, 1 removes and s skips.
    for key in ("l", "t", "s", "1", "Shift+G"):
        page.keyboard.press(key)

    panel = page.get_by_role("dialog", name="Labels")
    expect(panel.get_by_role("status")).to_have_text("Saved")
    assert Label.objects.get().answers == {"toxic": False, "spam": True, "harm": 1, "gender": None}
    assert not Decision.objects.exists()
    assert_accessible(page)

    panel.get_by_role("button", name="Take back your answer to Spam").click()
    expect(panel.get_by_role("button", name="Take back")).to_have_count(3)
    page.keyboard.press("Escape")
    for key in ("Shift+L", "c"):
        page.keyboard.press(key)
    expect(panel.get_by_role("button", name="Take back your answer to Collaborative")).to_be_visible()
    assert Label.objects.get(comment=None).answers == {"collaborative": True}


def test_an_answer_that_could_not_be_saved_says_so(page_for, mia, comment, console_errors):
    page = page_for(mia)
    page.goto(reverse("thread", args=[comment.thread_id]))
    page.get_by_role("button", name="Label the thread", exact=True).click()
    yes = page.get_by_role("radiogroup", name="Balance").get_by_label("Yes")
    expect(yes).to_be_attached()
    page.route("**/labels/**", lambda route: route.abort())
    yes.click()

    expect(page.get_by_role("dialog", name="Labels").get_by_role("status")).to_contain_text("Not saved")
    expect(yes).not_to_be_checked()
    console_errors.clear()


def test_the_labelling_queue_works_by_keys_alone(page_for, mia, comment):
    page = page_for(mia)
    page.goto(reverse("labelling"))
    page.get_by_role("button", name="Start a round").press("Enter")
    expect(page.get_by_text("Label this comment")).to_be_visible()
    assert_accessible(page)
    for key in ("o", "n", "Shift+H", "Enter"):
        page.keyboard.press(key)

    expect(page.get_by_role("button", name="Start a round")).to_be_visible()
    assert [name for name, answer in standing(comment).items() if answer] == ["new_topic"]
    assert "harm" not in standing(comment)


def test_an_admin_compares_promotes_rolls_back_and_settles(page_for, admin, mia, community, comment):
    other = make_comment(comment.thread, "<b>Hello</b>")
    items = [judged(False, 0.9, 0.1, comment=other.pk), judged(True, 0.9, 0.8), judged(True, 0.7, 0.6)]
    version = finished_version(community, items, losses=[0.9, 0.5, 0.4])
    set_labels(mia, comment, {"spam": True})
    set_labels(admin, comment, {"spam": False})
    page = page_for(admin, color_scheme="dark")
    page.goto(reverse("model_version", args=[version.pk]))
    expect(page.locator(".chart.drawn")).to_have_count(2)
    expect(page.get_by_role("link", name="<b>Hello</b>")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("button", name="Promote").click()
    page.get_by_role("button", name="Roll back to the shipped model").click()
    expect(page.get_by_role("heading", name="In use: the shipped model")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Agreement").click()
    page.get_by_role("group", name="Settle Spam").get_by_role("button", name="Yes").click()
    expect(page.get_by_text("Nothing to settle.")).to_be_visible()
