import pytest

from moderation.actions.decisions import decide
from moderation.actions.notes import add_note
from moderation.models import AuthorNote, Decision
from moderation.views.authors import PAGE, author_url
from tests.factories import make_comment, make_thread, make_user


def test_the_page_shows_comments_and_decisions_from_this_community_only(community, moderator, as_user):
    thread = make_thread(community)
    insult = make_comment(thread, "You absolute clown", scores={"toxic": 0.99})
    make_comment(thread, "By someone else", author="cy")
    make_comment(make_thread(), "In another community")
    decide(moderator, [insult], Decision.Verdict.REMOVE, community.rules.first(), "Second time")
    response = as_user(moderator).get(author_url(community.pk, "ben"))
    assert response.context["comments"] == [insult]
    assert response.context["states"] == {"removed": 1}
    assert "Removed under rule 1" in response.text
    assert "Second time" in response.text


@pytest.mark.parametrize("name", ["a/b?c&d=#", " padded ", "<b>bold</b>", "مريم"])
def test_any_name_has_a_page_and_stays_text(name, community, moderator, as_user):
    comment = make_comment(make_thread(community), author=name)
    response = as_user(moderator).get(author_url(community.pk, name))
    assert response.context["comments"] == [comment]
    assert "<b>" not in response.text


def test_older_comments_are_on_the_next_page(community, moderator, as_user):
    thread, client, url = make_thread(community), as_user(moderator), author_url(community.pk, "ben")
    oldest, *_ = [make_comment(thread) for _ in range(PAGE + 1)]
    assert client.get(f"{url}&before={client.get(url).context['older']}").context["comments"] == [oldest]


def test_a_note_is_stored_whatever_it_holds_and_kept_out_of_the_log(community, moderator, as_user):
    page = as_user(moderator).post(
        author_url(community.pk, "ben"), {"text": "Warned\0 <i>twice"}, follow=True
    )
    assert "Warned\ufffd &lt;i&gt;twice" in page.text
    assert "Warned" not in str(community.audit_entries.values().get())


def test_a_note_is_deleted_by_its_writer_or_an_admin_only(community, moderator, admin, as_user):
    for user, remaining in [(moderator, 0), (admin, 0), (make_user(community=community), 1)]:
        as_user(user).post(f"/notes/{add_note(moderator, community, 'ben', 'Warned').pk}/delete/")
        assert AuthorNote.objects.count() == remaining
