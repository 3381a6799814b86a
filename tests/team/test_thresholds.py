import pytest

from ml.manifest import read_manifest
from moderation.actions.decisions import decide
from moderation.models import CaseItem, Decision
from tests.factories import make_comment, make_thread


@pytest.fixture
def url(community):
    community.thresholds = {"toxic": 0.6}
    community.save()
    thread = make_thread(community)
    for text, toxic in [("A mild dig", 0.45), ("A sharp dig", 0.7), ("An insult", 0.99)]:
        make_comment(thread, text, scores={"toxic": toxic})
    return f"/communities/{community.pk}/thresholds/"


def queued():
    return set(CaseItem.objects.values_list("comment__text", flat=True))


@pytest.mark.parametrize(
    ("percent", "verdict", "moved"), [(40, "added 1", "A mild dig"), (80, "dropped 1", "A sharp dig")]
)
def test_the_preview_names_exactly_what_saving_then_moves(percent, verdict, moved, url, admin, as_user):
    client, before, move = as_user(admin), queued(), {"name": "toxic", "percent": percent}
    preview = client.get(f"{url}preview/", move).text
    assert verdict in preview
    assert moved in preview
    assert queued() == before
    client.post(url, move)
    assert queued() ^ before == {moved}


def test_a_move_is_logged_with_both_values(url, admin, community, as_user):
    as_user(admin).post(url, {"name": "toxic", "percent": "72.5"})
    assert community.audit_entries.get().summary == "Moved the toxic threshold from 60.0% to 72.5%"


def test_a_move_never_undoes_a_decision(url, admin, community, as_user):
    item = CaseItem.objects.get(comment__text="A sharp dig")
    decide(admin, [item.comment], Decision.Verdict.REMOVE, community.rules.first())
    as_user(admin).post(url, {"name": "toxic", "percent": 100})
    assert CaseItem.objects.get().state == CaseItem.State.REMOVED


def test_resetting_follows_the_model_again(url, admin, community, as_user):
    as_user(admin).post(url, {"name": "toxic", "percent": 60, "reset": ""})
    community.refresh_from_db()
    assert community.thresholds == {}
    assert community.audit_entries.get().details["after"] == read_manifest().thresholds["toxic"]


@pytest.mark.parametrize(
    ("name", "percent"), [("toxic", "0"), ("toxic", "101"), ("toxic", "nan"), ("mood", "50")]
)
def test_a_bad_threshold_changes_nothing_and_says_so(name, percent, url, admin, community, as_user):
    assert (
        "Nothing was changed"
        in as_user(admin).post(url, {"name": name, "percent": percent}, follow=True).text
    )
    community.refresh_from_db()
    assert community.thresholds == {"toxic": 0.6}
