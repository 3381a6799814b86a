import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.collaboration.windows import WINDOW_COMMENTS, comment_windows
from ml.conversation import Comment, Thread
from ml.text.prepared import prepare
from ml.text.words import WINDOW_CHARACTERS, split_windows, split_words
from ml.tree import reply_tree
from tests.ml.threads import thread_of

links = st.lists(st.integers(-1, 40), max_size=40)


def plain(text):
    return " ".join(word.plain for word in split_words(text))


def linked(parents, flat=False):
    comments = [
        Comment(id=str(at), parent_id="" if parent < 0 else str(parent), text="word")
        for at, parent in enumerate(parents)
    ]
    return Thread(comments=comments, flat=flat)


@pytest.mark.parametrize(
    "disguised",
    [
        "you ID\u200bIO\u00adT",
        "you іdіоt",
        "уоu ｉｄｉｏｔ",
        "you i d i o t",
        "you 𝐢𝐝𝐢𝐨𝐭",
        "you ídíöt",
        "you i.d.i.o.t",
    ],
)
def test_a_disguise_reads_as_the_plain_word(disguised):
    assert plain(disguised) == "you idiot"


@pytest.mark.parametrize(
    "text", ["она сказала: хорошо, а у нас сор", "यह बहुत अच्छा है", "খুব ভালো ছবি", "좋은 사진"]
)
def test_other_scripts_keep_their_letters(text):
    assert plain(text) == text


@given(st.text(max_size=300), st.integers(1, 8))
def test_windows_hold_every_word_once_and_in_order(text, times):
    words = split_words(text := text * times)
    windows = list(split_windows(words))
    assert [word for window in windows for word in window] == [word.plain for word in words]
    assert all(len(window) == 1 or len(" ".join(window)) <= WINDOW_CHARACTERS for window in windows)
    assert all(text[word.start : word.end].strip() for word in words)


def test_only_a_quotation_of_something_said_earlier_is_left_out():
    thread = thread_of(
        "> said only later\nhm", "Said only later, friend!", "> said only LATER\n> never said\nno"
    )
    own = [" ".join(word.plain for word in words) for words in prepare(thread).words]
    assert own[0] == "> said only later hm"
    assert own[2] == "> never said no"


@given(links, st.booleans())
def test_any_reply_links_make_a_tree(parents, flat):
    tree = reply_tree(linked(parents, flat))
    for index, parent in enumerate(tree.parents):
        assert tree.depths[index] == (0 if parent is None else tree.depths[parent] + 1)
        assert len(tree.chain(index)) == tree.depths[index] + 1


@given(links)
def test_collaboration_windows_cover_each_comment_once(parents):
    windows = comment_windows(prepare(linked(parents)))
    assert sorted(index for window in windows for index in window) == list(range(len(parents)))
    assert all(len(window) <= WINDOW_COMMENTS for window in windows)
