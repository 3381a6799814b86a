from playwright.sync_api import expect

from moderation.actions.invitations import first_admin_path
from moderation.actions.notes import add_note
from moderation.tasks.outlooks import refresh_outlooks
from tests.factories import make_comment, make_thread, score_thread
from tests.support.browser import assert_accessible

PASSWORD = "a long walk uphill"


def create_account(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.keyboard.press("Enter")


def test_the_first_admin_starts_a_community_and_invites_a_moderator(page_for):
    admin = page_for(None)
    admin.goto(first_admin_path())
    assert_accessible(admin)
    create_account(admin, "ada")
    expect(admin.get_by_text("Welcome to Checkrail")).to_be_visible()
    admin.goto("/communities/")
    admin.get_by_label("Name").fill("hiking")
    admin.get_by_role("button", name="Create community").click()
    expect(admin.get_by_label("Rule 9", exact=True)).to_have_value("Other")
    assert_accessible(admin)
    admin.get_by_role("link", name="Team").click()
    admin.get_by_role("button", name="Make a link").click()
    admin.get_by_role("button", name="Copy").click()
    expect(admin.locator("#toast")).not_to_be_empty()

    moderator = page_for(None)
    moderator.goto(admin.get_by_label("Link").input_value())
    create_account(moderator, "mo")
    expect(moderator.get_by_text("Welcome to hiking")).to_be_visible()
    moderator.locator("summary", has_text="mo").last.click()
    moderator.get_by_role("button", name="Sign out").click()
    expect(moderator.get_by_role("heading", name="Sign in")).to_be_visible()


def test_typing_a_threshold_previews_it_and_enter_saves_it(page_for, admin, community):
    make_comment(make_thread(community), "A mild dig", scores={"toxic": 0.02})
    page = page_for(admin)
    page.goto(f"/communities/{community.pk}/thresholds/")
    page.get_by_label("Toxic", exact=True).fill("1.5")
    expect(page.get_by_role("link", name="A mild dig")).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator("#threshold-toxic")).to_contain_text("Moved from")
    assert community.items.count() == 1


def test_the_pages_beside_the_queue_are_accessible_and_fit_a_phone(page_for, admin, community):
    thread = make_thread(community, "Unbroken" * 30)
    score_thread(thread, 0.99)
    make_comment(thread, "هذا المسار جميل " * 20, scores={"forecast": dict.fromkeys("135", 0.99)})
    make_comment(thread, "unbroken" * 60, scores={"harm": 3})
    add_note(admin, community, "ben", "unbroken" * 60)
    refresh_outlooks()
    page = page_for(admin, color_scheme="dark", viewport={"width": 390, "height": 800})
    for path, part in {
        "/overview/": ".chart svg",
        "/watch/": ".risk-curve",
        "/collaborative/": "meter",
        f"/author/?community={community.pk}&name=ben": ".badge",
        "/audit/": "td",
    }.items():
        page.goto(path)
        expect(page.locator(part).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
        assert_accessible(page)
