from playwright.sync_api import expect

from moderation.models import Delivery, Role
from moderation.tasks.webhooks import send_webhooks
from tests.api.conftest import Api
from tests.factories import make_user
from tests.support.browser import assert_accessible


def test_an_admin_connects_a_site_and_resends_a_failed_event(page_for, pics, flagged, receiver):
    page = page_for(make_user("admin", pics, Role.ADMIN))
    page.goto("/connections/")
    page.get_by_label("Name").fill("Forum")
    page.get_by_role("checkbox", name="pics").check()
    page.get_by_role("button", name="Make the token").click()
    api = Api(page.get_by_label("Token").input_value())

    page.get_by_role("link", name="Back to connections").click()
    assert_accessible(page)
    page.get_by_label("Address").fill(receiver.url)
    page.get_by_role("button", name="Add the webhook").click()
    expect(page.get_by_text("No events yet")).to_be_visible()

    api.post(f"comments/{flagged.pk}/decisions/", {"action": "remove"})
    Delivery.objects.update(state="failed")
    page.reload()
    page.get_by_role("button", name="Resend all undelivered").click()
    expect(page.get_by_role("cell", name="Pending")).to_be_visible()
    send_webhooks()
    page.reload()
    expect(page.get_by_role("cell", name="Delivered")).to_be_visible()
    assert_accessible(page)


def test_the_reference_comes_from_this_host_alone_and_its_links_lead_somewhere(page_for, pics, live_server):
    page, requests = page_for(make_user(community=pics)), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto("/api/v1/docs/")
    expect(page.locator("#post_thread")).to_contain_text("/api/v1/threads/")
    targets = page.locator("main a[href^='#']").evaluate_all("links => links.map(link => link.hash.slice(1))")
    assert set(targets) <= set(page.locator("[id]").evaluate_all("all => all.map(each => each.id)"))
    assert all(url.startswith(live_server.url) for url in requests)
