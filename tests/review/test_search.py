import pytest

from moderation.models import Comment
from moderation.queries import search
from tests.factories import make_comment, make_thread
from tests.review.support import TOXIC, listed

TEXTS = [
    "Don't be a know-it-all, clown",
    "The clowns’ boots are at shop.example.com/<boots>",
    "यह बहुत सुंदर तस्वीर है",
    "ภาพนี้สวยมาก 🙏",
]


@pytest.fixture
def comments(community):
    return [make_comment(make_thread(community), text, scores=TOXIC) for text in TEXTS]


@pytest.mark.parametrize("common", [0, 9], ids=["as common words", "as rare words"])
def test_words_phrases_and_prefixes_are_found_in_any_script(client, comments, monkeypatch, common):
    monkeypatch.setattr(search, "COMMON", common)
    monkeypatch.setattr(search, "SAMPLE", 2)  # so that some comments are among the latest, and some not
    expected = {
        "CLOWN": [0],
        "clown*": [0, 1],
        "clowns": [1],
        "don't know-it-all": [0],
        '"boots are"': [1],
        '"are boots"': [],
        "example.com": [1],
        "clown boots": [],
        "सुंदर": [2],
        "दर": [],
        "สวย": [3],
        "🙏": [3],
    }
    assert {query: [TEXTS.index(text) for text in listed(client, q=query)] for query in expected} == expected


def test_a_databases_own_syntax_is_only_text(client, comments):
    for query in [
        '"',
        '""',
        "clown OR boots",
        "NEAR(a b)",
        "a:* & !b",
        "text:clown",
        "%",
        "*",
        "\\",
        "²*",
        'x"y',
    ]:
        assert listed(client, q=query) == [], query


def test_the_index_follows_edits_and_deletions(client, comments):
    Comment.objects.filter(pk=comments[0].pk).update(text="A juggler")
    comments[1].delete()
    assert (listed(client, q="clown*"), listed(client, q="juggler")) == ([], ["A juggler"])


def test_every_state_takes_in_unflagged_comments_of_ones_own_communities(client, thread):
    make_comment(thread, "A calm heron", scores={})
    make_comment(make_thread(), "A private heron", scores={})
    assert (listed(client, q="heron"), listed(client, q="heron", state="all")) == ([], ["A calm heron"])
