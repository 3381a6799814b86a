import csv
import io
import json

import pytest

from moderation.actions.audit import record
from moderation.actions.decisions import decide
from moderation.models import AuditEntry, Decision, Role
from moderation.queries import audit
from moderation.views import audit as audit_views
from tests.factories import make_comment, make_community, make_thread, make_user


def summaries(client, **query):
    return [entry.summary for entry in client.get("/audit/", query).context["page"].entries]


def exported(client, **query):
    content = b"".join(client.get("/audit.csv", query).streaming_content)
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_a_decision_appears_with_a_link_to_its_comment(moderator, community, as_user):
    comment = make_comment(make_thread(community), scores={"toxic": 0.99})
    decide(moderator, [comment], Decision.Verdict.REMOVE, community.rules.first())
    page = as_user(moderator).get("/audit/", {"q": "removed rule"}).text
    assert f"?comment={comment.pk}" in page
    assert json.loads(exported(as_user(moderator))[0]["details"])["comment"] == comment.pk


def test_a_search_needs_every_word_in_the_summary_or_the_name(admin, moderator, community, as_user):
    record(admin, community, "rule.set", "Set rule 1 to 100% civil")
    record(moderator, community, "rule.set", "Set rule 2")
    client = as_user(moderator)
    assert summaries(client, q="RULE ada") == summaries(client, q="%") == ["Set rule 1 to 100% civil"]
    assert summaries(client, q='"rule 2" set') == ["Set rule 2"]


def test_the_page_and_the_export_hold_only_communities_that_one_moderates(moderator, community, as_user):
    for where, summary in [(community, "here"), (make_community(), "elsewhere"), (None, "site")]:
        record(None, where, "test", summary)
    for user, expected in [
        (moderator, ["here"]),
        (make_user(community=community, role=Role.VIEWER), []),
        (make_user(is_superuser=True), ["site", "elsewhere", "here"]),
    ]:
        client = as_user(user)
        assert summaries(client) == [row["summary"] for row in exported(client)] == expected


@pytest.mark.parametrize("search", ["", "odd", "seventh"])
def test_paging_and_the_export_reach_every_match_once(search, moderator, community, as_user, monkeypatch):
    monkeypatch.setattr(audit, "PAGE", 4)
    monkeypatch.setattr(audit, "SEARCHED_AT_ONCE", 9)
    monkeypatch.setattr(audit_views, "ROWS_A_CHUNK", 4)
    written = [f"{n} {'odd' * (n % 2)} {'seventh' * (n % 7 == 0)}" for n in range(30)]
    AuditEntry.objects.bulk_create(AuditEntry(community=community, summary=each) for each in written)
    pages = [audit.audit_page(AuditEntry.objects.all(), search, None)]
    while pages[-1].older:
        pages.append(audit.audit_page(AuditEntry.objects.all(), search, pages[-1].older))
    expected = [each for each in reversed(written) if search in each]
    assert [entry.summary for page in pages for entry in page.entries] == expected
    assert [row["summary"] for row in exported(as_user(moderator), q=search)] == expected


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1+1", "\r=1+1", " =1+1", "＝1+1"])
def test_no_exported_cell_can_run_as_a_formula(text, db, as_user):
    record(make_user(text), make_community(text), "test", text)
    [row] = exported(as_user(make_user(is_superuser=True)))
    assert row["community"] == row["summary"] == f"'{text}"
    assert row["person"].startswith("'")


def test_ordinary_text_is_exported_as_it_stands(moderator, community, as_user):
    record(moderator, community, "rule.set", summary := 'Set rule 1 to "सभ्य रहें",\n=please')
    assert exported(as_user(moderator))[0]["summary"] == summary
