import pytest
from django.urls import reverse

from moderation.actions import promotion
from moderation.actions.promotion import promote
from moderation.models import AuditEntry, ModelVersion, Rescoring, Role
from moderation.queries.model_versions import active_version
from tests.factories import make_community, make_user
from tests.learning.helpers import finished_version, judged


@pytest.fixture
def post(client, admin):
    client.force_login(admin)
    return lambda name, version, **data: client.post(reverse(name, args=[version.pk]), data, follow=True)


def test_promoting_switches_one_community_and_asks_for_its_open_items_again(post, community):
    other, version = make_community(), finished_version(community)
    assert active_version(community.pk) is None

    assert "Version 1 is now in use" in post("promote_model", version).text
    assert (active_version(community.pk), active_version(other.pk)) == (version, None)
    assert Rescoring.objects.get().community == community
    assert AuditEntry.objects.filter(action="model.promote").exists()


@pytest.mark.parametrize(
    ("items", "warning"),
    [
        ([judged(True, 0.9, 0.1)], "1 more error"),
        ([judged(None, 0.9, 0.9)], "none of the held-out labels"),
        ([judged(False, 0.9, 0.1), judged(None, 0.9, 0.1, name="threat")], "stops flagging 1 threat"),
        (
            [judged(False, 0.9, 0.1) for _ in range(6)]
            + [judged(True, 0.9, 0.1, name="toxic") for _ in range(4)],
            "worse at: toxic",
        ),
    ],
)
def test_a_worse_candidate_is_promoted_only_past_a_warning(client, post, community, items, warning):
    version = finished_version(community, items)
    assert warning in client.get(reverse("model_version", args=[version.pk])).text

    post("promote_model", version)
    assert active_version(community.pk) is None
    post("promote_model", version, despite_warnings="on")
    assert active_version(community.pk) == version


def test_a_comparison_with_a_model_since_replaced_is_a_warning(post, community):
    first, second = finished_version(community), finished_version(community)
    post("promote_model", first)
    assert "no longer in use" in post("promote_model", second).text
    assert active_version(community.pk) == first


def test_rolling_back_goes_one_step_however_often_it_is_clicked(post, community):
    post("promote_model", first := finished_version(community))
    post("promote_model", second := finished_version(community))

    post("roll_back_model", second)
    post("roll_back_model", second)
    assert active_version(community.pk) == first
    post("roll_back_model", first)
    assert active_version(community.pk) is None


def test_the_shipped_model_is_always_one_click_away(post, community):
    post("promote_model", finished_version(community))
    post("promote_model", second := finished_version(community))
    post("roll_back_model", second, to_shipped="")
    assert active_version(community.pk) is None


def test_a_crash_halfway_through_a_promotion_leaves_the_old_model(admin, community, monkeypatch):
    promote(admin, first := finished_version(community))
    monkeypatch.setattr(promotion, "rescore", lambda community: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        promote(admin, finished_version(community))
    assert active_version(community.pk) == first


@pytest.mark.parametrize("fields", [{"status": ModelVersion.Status.CANCELLED}, {"base_version": "older"}])
def test_an_unfinished_or_outgrown_version_cannot_be_promoted(post, community, fields):
    post("promote_model", finished_version(community, **fields), despite_warnings="on")
    assert not ModelVersion.objects.filter(active=True).exists()


@pytest.mark.parametrize("name", ["promote_model", "roll_back_model", "cancel_retraining"])
def test_only_the_communitys_admin_changes_its_model(client, mia, community, name):
    version = finished_version(community)
    url = reverse(name, args=[version.pk])
    client.force_login(mia)
    assert client.post(url).status_code == 403

    client.force_login(make_user(community=make_community(), role=Role.ADMIN))
    assert client.post(url).status_code == 404
    assert client.get(reverse("model_version", args=[version.pk])).status_code == 404
    assert client.get(reverse("models"), {"community": community.pk}).status_code == 404
