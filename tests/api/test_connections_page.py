import pytest

from moderation.actions.tokens import create_token
from moderation.models import AuditEntry, Role, Token, Webhook
from tests.api.conftest import Api
from tests.factories import make_community, make_user


@pytest.fixture
def admin(client, pics):
    client.force_login(make_user("admin", pics, Role.ADMIN))
    return client


def make_token(client, **fields):
    fields = {"name": "forum", "role": Role.MODERATOR.value, **fields}
    return client.post("/connections/", {"make_token": "", **{f"token-{k}": v for k, v in fields.items()}})


def add_webhook(client, community, url):
    fields = {"webhook-community": community.pk, "webhook-url": url, "webhook-events": ["decision.made"]}
    return client.post("/connections/", {"add_webhook": "", **fields})


def test_a_token_is_shown_once_and_works_until_it_is_revoked(admin, pics):
    page = make_token(admin, communities=[pics.pk])
    secret = page.context["secret"]
    assert "no-store" in page["Cache-Control"]
    assert secret not in admin.get("/connections/").text
    assert Api(secret).get("queue/").status_code == 200

    admin.post(f"/connections/tokens/{Token.objects.get().pk}/revoke/")
    assert Api(secret).get("queue/").status_code == 401
    assert AuditEntry.objects.filter(action__startswith="token.", actor__username="admin").count() == 2


def test_an_admin_cannot_give_a_token_more_than_they_have(admin):
    make_token(admin, communities=[make_community("maps").pk])
    make_token(admin, role=Role.ADMIN.value, site_wide="on")
    make_token(admin, role=Role.ADMIN.value)
    assert not Token.objects.exists()


def test_a_site_admin_makes_a_site_wide_token_only_on_purpose(client, db):
    client.force_login(make_user(is_superuser=True))
    make_token(client, role=Role.ADMIN.value)
    make_token(client, role=Role.VIEWER.value, site_wide="on")
    assert not Token.objects.exists()
    secret = make_token(client, role=Role.ADMIN.value, site_wide="on").context["secret"]
    assert Api(secret).post("threads/", {"title": "New", "community": "maps"}).status_code == 201
    client.post(f"/connections/tokens/{Token.objects.get().pk}/revoke/")
    assert Api(secret).get("queue/").status_code == 401


def test_an_admin_sees_and_revokes_a_shared_token_only_in_their_own_community(admin, pics):
    api = Api(create_token(None, "shared", Role.VIEWER, [pics, make_community("cartography")]))
    assert "cartography" not in admin.get("/connections/").text
    admin.post(f"/connections/tokens/{Token.objects.get().pk}/revoke/")
    assert [each["name"] for each in api.walk("communities/")] == ["cartography"]


def test_a_site_wide_token_is_out_of_a_community_admins_reach(admin):
    create_token(None, "everywhere", Role.ADMIN, [])
    assert "everywhere" not in admin.get("/connections/").text
    assert admin.post(f"/connections/tokens/{Token.objects.get().pk}/revoke/").status_code == 404


def test_a_moderator_sees_no_connection_and_changes_none(client, pics, webhook, flagged):
    create_token(None, "forum", Role.VIEWER, [pics])
    client.force_login(make_user(community=pics))
    assert "Admins manage connections" in client.get("/connections/").text
    make_token(client, communities=[pics.pk])
    add_webhook(client, pics, webhook.url)
    assert Token.objects.count() == Webhook.objects.count() == 1
    paths = [f"webhooks/{webhook.pk}/{end}" for end in ("", "remove/", "secret/", "resend/")]
    paths.append(f"deliveries/{webhook.deliveries.get().pk}/resend/")
    assert {client.post(f"/connections/{path}").status_code for path in paths} == {403}


def test_a_private_address_is_refused_unless_the_operator_allows_it(admin, pics, receiver, settings):
    assert add_webhook(admin, pics, receiver.url).status_code == 302
    settings.WEBHOOK_NETWORKS = []
    assert "is a private address" in add_webhook(admin, pics, receiver.url).text
    assert "must start with http" in add_webhook(admin, pics, "forum/hook").text
    assert Webhook.objects.get().events == ["decision.made"]


def test_a_webhook_is_changed_rekeyed_and_removed(admin, webhook):
    path = f"/connections/webhooks/{webhook.pk}/"
    admin.post(path, {"url": f"{webhook.url}?key=private", "events": ["decision.made"]})
    admin.post(path + "secret/")
    changed = Webhook.objects.get()
    assert changed.url.endswith("private")
    assert changed.secret != webhook.secret
    admin.post(path + "remove/")
    assert not Webhook.objects.exists()
    assert "private" not in str(list(AuditEntry.objects.values()))


def test_a_webhooks_events_are_paged_and_filtered(admin, webhook, thread):
    for number in range(60):
        state = "failed" if number % 2 else "delivered"
        webhook.deliveries.create(comment_key=number, state=state, data={"thread_key": thread.pk})
    path = f"/connections/webhooks/{webhook.pk}/"
    first = admin.get(path).context
    listed = [*first["deliveries"], *admin.get(path + first["older"]).context["deliveries"]]
    assert [delivery.comment_key for delivery in listed] == list(range(59, -1, -1))
    assert len(admin.get(path + "?state=failed").context["deliveries"]) == 30
