import json
from compression import zstd
from datetime import UTC, datetime
from pathlib import Path

import pytest

from moderation.importers.markup import from_html
from tests.imports import exports
from tests.imports.support import as_lines, outline, read, zipped

SAMPLES = Path(__file__).parents[3] / "shared" / "samples"


def test_reddit_gives_the_tree_the_gallery_in_order_and_text_as_typed(write):
    (thread,), _ = read(write(exports.REDDIT))
    assert (thread.title, thread.community, thread.expected_comments) == ("Wind & rain", "hiking", 1655)
    assert thread.images == ["https://i.example/b.gif", "https://i.example/a.jpg?w=1&s=2"]
    assert outline(thread) == [("c1", "", "ben", "> *wet*"), ("c2", "c1", "ben", "[deleted]")]
    assert thread.comments[0].created_at == datetime(2026, 1, 1, tzinfo=UTC)


def test_reddits_closed_accounts_are_not_one_author(write):
    orphan = exports.reddit_comment("c1", "t3_p1", "Still here", author="[deleted]")
    (thread,), _ = read(write([exports.REDDIT[0], exports.listing(orphan)]))
    assert outline(thread) == [("c1", "", "", "Still here")]


def test_reddits_further_branches_join_their_thread(write):
    more = {"json": {"data": {"things": [exports.reddit_comment("c3", "t1_c2", "Deep")]}}}
    (thread,), _ = read(write(exports.REDDIT), write(more))
    assert outline(thread)[2] == ("c3", "c2", "ben", "Deep")


def test_reddit_saved_as_raw_json_is_not_unescaped(write):
    comment = exports.reddit_comment("c1", "t3_p1", "Type &amp;", body_html="<div>")
    (thread,), _ = read(write(exports.listing(comment)))
    assert thread.comments[0].text == "Type &amp;"


@pytest.mark.parametrize("order", [1, -1])
def test_a_dump_of_comments_joins_its_posts_in_either_order_and_can_be_filtered(write, order):
    ours = exports.reddit_comment("c1", "t3_p1", "Wet")["data"]
    other = ours | {"link_id": "t3_p2", "subreddit": "cars"}
    stream = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 30})
    comments = write(stream.compress(as_lines(other, ours).encode()) + stream.flush())
    (thread,), _ = read(*[comments, write(as_lines(exports.REDDIT_POST))][::order], only=["r/Hiking"])
    assert (thread.title, outline(thread)) == ("Wind & rain", [("c1", "", "ben", "Wet")])


def test_discourse_merges_pages_and_leaves_out_decorations_and_notices(write):
    later = {"id": 57, "post_stream": {"posts": [exports.discourse_post(21, "<p>Late</p>", 9)]}}
    (thread,), findings = read(write(exports.DISCOURSE), write(later))
    assert (thread.text, thread.images) == ("Look :wave:", ["https://cdn.example/big.jpg"])
    assert [row[:2] + row[3:] for row in outline(thread)] == [
        ("2", "", "Nice"),
        ("3", "2", "> Nice\n\nNo"),
        ("21", "9", "Late"),
    ]
    assert (thread.comments[0].score, findings.skipped) == (3, 1)


def test_two_forums_topics_with_one_number_stay_apart(write):
    other = exports.DISCOURSE | {"title": "Cars", "created_at": "2020-01-01"}
    threads, _ = read(write(exports.DISCOURSE), write(other))
    assert [(thread.title, len(thread.comments)) for thread in threads] == [("Boots", 2), ("Cars", 2)]


def test_a_discord_channel_is_a_flat_thread_with_a_label_and_no_topic(write):
    (thread,), findings = read(write(exports.DISCORD))
    assert (thread.flat, thread.title, thread.label, findings.skipped) == (True, "", "#general", 1)
    assert outline(thread) == [("10", "", "Ana", "hi"), ("12", "10", "ben", "")]
    assert thread.comments[1].images == ["chat_Files\\map.png"]


def test_disqus_keeps_only_pages_with_comments_wherever_they_are_defined(write):
    (thread,), _ = read(write(exports.DISQUS))
    assert (thread.title, thread.community) == ("Maps", "walks")
    assert outline(thread) == [("1", "", "Ana", "See https://up.example/a.png"), ("2", "1", "", "")]
    assert (thread.comments[0].images, thread.comments[1].deleted) == (["https://up.example/a.png"], True)


def test_wordpress_leaves_out_drafts_and_pingbacks(write):
    (thread,), findings = read(write("\n\n" + exports.WORDPRESS.replace("Draft", "\x08")))
    assert (thread.source, thread.text) == ("wordpress:walks.example", "One\n\nTwo")
    assert outline(thread) == [("1", "", "Ana & Co", "I <3 it"), ("2", "1", "", "Same")]
    assert [problem.line for problem in findings.problems if problem.skipped] == [18]


def test_youtubes_api_and_ytdlp_meet_in_one_thread(write):
    (thread,), _ = read(write(exports.YOUTUBE), write(exports.YTDLP))
    assert thread.title == "Ridge walk"
    assert outline(thread) == [
        ("a", "", "", "It's\ngood"),
        ("a.b", "a", "", "1 < 2"),
        ("x", "", "@ana", "First"),
        ("x.y", "x", "", "Second"),
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_mastodon_takes_the_status_from_a_second_file_and_leaves_out_private_ones(write, order):
    files = [write(exports.MASTODON), write(exports.status("1", None, "<p>Opening</p>"))]
    (thread,), findings = read(*files[::order])
    assert (thread.text, findings.skipped) == ("Opening", 1)
    assert outline(thread) == [("2", "", "ben", "Food\n\n@ana hello"), ("3", "2", "ben", "Again")]


def test_a_mastodon_status_fills_the_gap_in_the_middle_of_its_context(write):
    above = [exports.status("1", None, "Top"), exports.status("2", "1", "Second")]
    context = {"ancestors": above, "descendants": [exports.status("4", "3", "Last")]}
    (thread,), _ = read(write(exports.status("3", "2", "Asked for")), write(context))
    assert sorted(row[:2] for row in outline(thread)) == [("2", ""), ("3", "2"), ("4", "3")]


def test_bluesky_reads_up_and_down_and_keeps_hidden_links(write):
    (thread,), _ = read(write(exports.BLUESKY))
    assert (thread.text, thread.images) == ("Top", ["https://cdn.example/x@jpeg"])
    assert [(row[1], row[3]) for row in outline(thread)] == [
        ("", "Middle\nhttps://shop.example"),
        ("at://d/p/2", "Last"),
    ]


def test_lemmy_finds_parents_in_paths_and_the_post_in_its_comments(write):
    post = {"post_view": {"post": exports.LEMMY_POST, "creator": {"name": "ana"}}}
    (thread,), _ = read(write(exports.LEMMY), write(post))
    assert (thread.title, thread.author, thread.images) == ("Maps", "ana", ["https://l.example/a.webp"])
    assert [(one.parent_id, one.deleted) for one in thread.comments] == [("", False), ("1", True)]


def test_hacker_news_keeps_paragraphs_and_deleted_comments(write):
    (thread,), _ = read(write(exports.HACKERNEWS))
    assert outline(thread) == [("2", "", "ben", "One\n\nIt's two"), ("3", "2", "", "")]


def test_githubs_api_and_command_give_the_same_flat_thread(write):
    pages = write(json.dumps(exports.GITHUB) + "[]")
    for files in ([pages, write(exports.GITHUB_ISSUE)], [write(exports.GH_COMMAND)]):
        (thread,), _ = read(*files)
        assert (thread.id, thread.title, thread.flat) == ("walks/maps#3", "Crash", True)
        assert [(one.id, one.images) for one in thread.comments] == [("7", ["https://files.example/1"])]


def test_convokit_takes_titles_from_its_second_file(write):
    corpus = {
        "c/utterances.jsonl": as_lines(*exports.CONVOKIT),
        "c/conversations.json": {"p": {"meta": {"title": "Maps"}}},
        "c/speakers.json": {"ana": {"meta": {}}},
    }
    (thread,), findings = read(write(zipped(corpus)))
    assert (thread.title, thread.text, findings.problems) == ("Maps", "Opening", [])
    assert outline(thread) == [("a", "", "ben", "One"), ("b", "a", "cho", "Two")]


def test_no_format_lets_an_address_or_a_token_through(write):
    threads, findings = read(*map(write, exports.EXPORTS))
    everything = repr((threads, findings))
    assert not [secret for secret in exports.SECRETS if secret in everything]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('Read <a href="https://a.example/x">this</a>.', "Read this (https://a.example/x)."),
        (
            "<blockquote><p>a</p><p>b</p><blockquote>c</blockquote></blockquote>d",
            "> a\n>\n> b\n>\n> > c\n\nd",
        ),
        ("<ul><li>one</li><li><p>two</p></li></ul>", "- one\n\n- two"),
        ("<script>alert(1)</script>&amp;lt; stays", "&lt; stays"),
        ("<pre>a\n  b</pre>", "a\n  b"),
        ('<a href="javascript:go()">click</a><br><br>next', "click\n\nnext"),
    ],
)
def test_html_becomes_text_with_its_links_and_quotations(html, text):
    assert from_html(html).text == text


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the real export files are not part of the repository")
def test_real_exports_give_their_known_counts():
    for expected in json.loads((SAMPLES / "expected.json").read_text()):
        threads, findings = read(SAMPLES / expected["file"])
        repeats = sum("twice" in problem.cause for problem in findings.problems)
        assert sum(len(thread.comments) for thread in threads) + repeats == expected["comments"], expected[
            "file"
        ]
