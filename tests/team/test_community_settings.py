import pytest
from django.core.exceptions import ValidationError

from moderation.actions.communities import ensure_community
from moderation.models import CaseItem, Community
from moderation.queries.reasons import MODEL_REASONS
from tests.factories import make_comment, make_thread, make_user

UNCHANGED = {
    "title_1": "Be civil",
    "title_2": "Stay on topic",
    "title_3": "No spam",
    "reasons": MODEL_REASONS,
}


@pytest.fixture
def save(admin, community, as_user):
    return lambda **changes: as_user(admin).post(f"/communities/{community.pk}/", UNCHANGED | changes)


def queued():
    return set(CaseItem.objects.values_list("comment__text", flat=True))


def test_a_new_community_has_a_rule_for_every_number_key(db):
    community = ensure_community(" pics ")
    assert ensure_community("pics") == community
    assert [rule.number for rule in community.rules.all()] == list(range(1, 10))
    assert community.audit_entries.count() == 1


def test_a_name_too_long_to_store_is_refused(db):
    with pytest.raises(ValidationError):
        ensure_community("x" * 201)


def test_only_a_site_admin_creates_a_community_and_only_under_a_new_name(admin, as_user):
    assert as_user(admin).post("/communities/", {"name": "pics"}).status_code == 403
    site_admin = as_user(make_user(is_superuser=True))
    assert "that name already" in site_admin.post("/communities/", {"name": "hiking"}).text
    site_admin.post("/communities/", {"name": "pics"})
    assert [community.name for community in Community.objects.all()] == ["hiking", "pics"]


def test_rules_are_rewritten_added_and_deleted_with_one_log_entry_each(save, community):
    save(label_1="toxic", title_2="", title_9="No selling")
    rules = community.rules.values_list("number", "title", "implied_label")
    assert list(rules) == [(1, "Be civil", "toxic"), (3, "No spam", ""), (9, "No selling", "")]
    assert list(community.audit_entries.order_by("pk").values_list("summary", flat=True)) == [
        "Set rule 1 to “Be civil”, which implies toxic",
        "Deleted rule 2, “Stay on topic”",
        "Set rule 9 to “No selling”",
    ]


def test_saving_without_a_change_logs_nothing(save, community):
    assert save().status_code == 302
    assert not community.audit_entries.exists()


@pytest.mark.parametrize(
    "fault", [{"title_1": "", "title_2": "", "title_3": ""}, {"title_1": "x" * 201}, {"label_1": "nonsense"}]
)
def test_a_faulty_form_saves_nothing_and_keeps_what_was_typed(fault, save, community):
    response = save(trusted_authors="HelpfulBot", **fault)
    assert "errorlist" in response.text
    assert "HelpfulBot" in response.text
    assert not community.audit_entries.exists()


def test_muting_a_reason_and_trusting_an_author_change_the_queue_and_can_be_taken_back(save, community):
    thread = make_thread(community)
    make_comment(thread, "chat", scores={"off_topic": 0.99})
    make_comment(thread, "bot", author="HelpfulBot", scores={"spam": 0.99})
    make_comment(thread, "insult", scores={"toxic": 0.99})
    save(reasons=["toxic", "spam"], trusted_authors="\r\n HelpfulBot \r\n")
    assert queued() == {"insult"}
    save()
    assert queued() == {"chat", "bot", "insult"}
