import re
from html import unescape

import pytest
from django.utils.html import strip_tags
from hypothesis import given
from hypothesis import strategies as st

from moderation.templatetags.prose import prose

SAFE_TAG = re.compile(
    r"</?(div|p|em|strong|s|code|pre|blockquote|ul|ol|li|hr|br|mark|span)"
    r'( (class|dir|tabindex|value)="[\w ]+")*>'
)
SYNTAX = [
    "*",
    "**",
    "_",
    "`",
    "```",
    "~~",
    "> ",
    "\n",
    "\r\n",
    "\n\n",
    "[",
    "](",
    ")",
    "![",
    "]: ",
    '"',
    "<",
    ">",
]
SYNTAX += ["# ", "- ", "    ", "\\", "&", "|", "👩🏽‍🚒", "<script>", "---", "> " * 25, "[" * 25]


def marked(html):
    return [unescape(words) for words in re.findall(r"<mark[^>]*>(.*?)</mark>", html)]


def span(text, words, weight=1.0):
    return (text.index(words), text.index(words) + len(words), weight)


@pytest.mark.parametrize(
    "text",
    [
        "👩🏽‍🚒🎉 you absolute clown\r\nbye",
        "line\r\n\r\n> a quote &amp; more\r\n\r\nyou **absolute clown**!",
        "[you absolute clown](https://example.com)",
        "1. first\n2. `absolute clown`",
        "Harmless. " * 2000 + "absolute clown",
    ],
    ids=["emoji", "markdown", "link", "code", "long"],
)
def test_a_highlight_covers_exactly_its_words(text):
    assert marked(prose(text, [span(text, "absolute"), span(text, "clown")])) == ["absolute", "clown"]


def test_spans_of_several_flags_may_overlap_and_the_heavier_are_drawn_stronger():
    text = "you absolute clown"
    html = prose(text, [span(text, "clown", 0.1), span(text, "clown", 0.9), span(text, "you", 0.1)])
    assert '<mark>you</mark> absolute <mark class="strong">clown</mark>' in html


def test_markdown_is_shown_as_formatting():
    html = prose("> quoted\n\n**bold** and ~~gone~~\n\n7. seventh")
    assert "<blockquote><p>quoted</p></blockquote><p><strong>bold</strong> and <s>gone</s></p>" in html
    assert '<li value="7">' in html


def test_links_and_images_show_their_address_and_load_nothing():
    html = prose(
        '[your bank](https://example.com/x "hover") ![a cat](https://example.com/cat.png) <img src=x>'
    )
    assert unescape(strip_tags(html)) == (
        "your bank (https://example.com/x hover) [image: a cat] (https://example.com/cat.png) <img src=x>"
    )
    assert "<a" not in html and "<img" not in html


@given(st.lists(st.tuples(st.lists(st.sampled_from(SYNTAX), max_size=3), st.booleans()), max_size=12))
def test_no_markup_hides_a_word_shifts_a_highlight_or_reaches_the_page(pieces):
    text, spans, words = "", [], []
    for number, (syntax, is_marked) in enumerate(pieces):
        words.append(f"word{number}x")
        text += "".join(syntax) + words[-1]
        spans += [span(text, words[-1])] * is_marked
    html = prose(text, spans)
    assert re.findall(r"word\d+x", html) == words
    assert marked(html) == [text[start:end] for start, end, _ in spans]
    assert "<" not in SAFE_TAG.sub("", html)
