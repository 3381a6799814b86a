import bz2
import gzip
import json
import lzma
from compression import zstd

import pytest

from moderation.importers import Unreadable, limits, read_files
from moderation.importers.times import parse_time
from tests.imports import exports
from tests.imports.support import as_lines, outline, picture, read, zipped

COMPACT = json.dumps(exports.OWN)
PRETTY = json.dumps(exports.OWN, indent=2)


@pytest.mark.parametrize(
    "content",
    [
        f"[{COMPACT}]",
        f"\n{COMPACT}\n\n",
        PRETTY.replace("\n", "\r\n").encode("utf-8-sig"),
        PRETTY.encode("utf-16"),
        gzip.compress(COMPACT.encode()),
        lzma.compress(COMPACT.encode()),
        bz2.compress(COMPACT.encode()),
        zstd.compress(COMPACT[:9].encode()) + zstd.compress(COMPACT[9:].encode()),
        zipped({"a/t.jsonl.gz": gzip.compress(COMPACT.encode()), "__MACOSX/._t": "x", "README": "Hello"}),
    ],
    ids=["list", "line", "windows", "utf-16", "gzip", "xz", "bz2", "zstandard frames", "zip"],
)
def test_our_format_reads_the_same_however_it_is_packed(write, content):
    assert read(write(content))[0] == read(write(PRETTY))[0]


def test_only_a_comments_text_is_required_and_it_is_kept_exactly(write):
    (thread,), _ = read(write({"comments": [{"text": " a &amp; b\r\n", "labels": None}] * 2}))
    assert [comment.text for comment in thread.comments] == [" a &amp; b\r\n"] * 2
    assert len({comment.id for comment in thread.comments}) == 2


def test_unknown_keys_and_null_labels_are_ignored(write):
    labels = {"spam": True, "mood": 3, "targets": {"age": True, "caste": None}, "harm": None}
    (thread,), _ = read(
        write({"source": {"app": 1}, "label": 0, "comments": [{"text": "a", "labels": labels}]})
    )
    assert thread.comments[0].labels.model_dump(exclude_defaults=True) == {"spam": True}


def test_an_exports_empty_last_page_does_no_harm(write):
    threads, _ = read(write(exports.GITHUB), write([]), write({"comments": []}))
    assert len(threads) == 1


def test_one_broken_line_is_skipped_and_the_rest_is_read(write):
    threads, findings = read(write(f'{{"id": "cut\n{COMPACT}\n7\n'))
    assert len(threads) == 1
    assert [(problem.line, problem.skipped) for problem in findings.problems] == [(1, True), (3, True)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            '{\n "comments": [\n  {"text": oops}]}',
            "bad, line 3: The JSON is broken or cut short at column 12",
        ),
        ({"weather": "fine"}, "bad: This JSON is in no format"),
        (b"", "bad: The file is empty"),
        ("<!doctype html><html>Blocked</html>", "bad: This is a web page"),
        (exports.DISQUS[:-40], "bad, line 8: The XML is broken or cut short"),
        ("comment\ncafé\n".encode("cp1252"), "bad: The text is not UTF-8"),
        (gzip.compress(PRETTY.encode())[:-20], "bad: It is damaged, cut short"),
        (zipped({"t.json": PRETTY})[:-20], "bad: It is damaged, cut short"),
        (zipped({"in/t.json": "{oops"}), "bad/in/t.json, line 1: The JSON is broken"),
        (zipped({"photo.png": picture()}), "bad: There are no threads"),
        (b"%PDF-1.7\n\x00\x01", "bad: This is not a text file"),
        (f"```json\n{PRETTY}\n```", "bad, line 2: JSON or XML begins here"),
        ("[" * 500_000, "bad: It is nested more than"),
        ("[" * 901 + "]" * 901, "bad: It is nested more than"),
        ('<!DOCTYPE d [<!ENTITY a "aa">]><disqus >&a;</disqus>', "bad, line 1: It declares XML entities"),
    ],
    ids=lambda value: value[5:25] if isinstance(value, str) and value.startswith("bad") else "",
)
def test_an_unreadable_file_is_named_with_the_place_and_the_cause(write, content, message):
    with pytest.raises(Unreadable) as refusal:
        read(write(content, "bad"))
    assert str(refusal.value).startswith(message)


def test_a_zstandard_file_that_is_cut_short_is_refused(write):
    lines = as_lines(*({"id": n, "comments": [{"text": str(n**9)}]} for n in range(9000)))
    with pytest.raises(Unreadable, match="cut short"):
        read(write(zstd.compress(lines.encode())[:-2000]))


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"t.json": content})])
def test_a_file_that_unpacks_past_the_limit_is_refused(write, monkeypatch, pack):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MB)
    with pytest.raises(Unreadable, match="past the limit"):
        read(write(pack(b'{"comments": []' + b" " * 3 * limits.MB + b"}")))


def test_a_comment_past_the_length_limit_is_skipped(write):
    longest = "a" * limits.COMMENT_LENGTH
    (thread,), findings = read(write({"comments": [{"text": longest}, {"text": longest + "a"}]}))
    assert len(thread.comments) == 1
    assert "longer than the limit of 100,000" in findings.problems[0].cause


def test_a_reply_chain_as_deep_as_the_limit_allows_is_read(write):
    depth = limits.NESTING // 2 - 1
    nested = "".join(
        f'{{"id": {n}, "type": "c", "author": "a", "text": "x", "children": [' for n in range(depth)
    )
    (thread,), _ = read(write(nested + "]}" * depth))
    assert outline(thread)[-1][:2] == (str(depth - 1), str(depth - 2))


def test_no_image_path_reaches_outside_its_folder(write, tmp_path):
    outside = write(picture(), "outside.png")
    write(picture(), "export/inside.png")
    (tmp_path / "export/link.png").symlink_to(outside)
    names = [
        "inside.png",
        "../outside.png",
        str(outside),
        "..\\outside.png",
        "link.png",
        "%2e%2e/outside.png",
    ]
    with read_files([write({"images": names, "comments": []}, "export/t.json")]) as reading:
        assert [name for name in names if reading.open_image(name)] == ["inside.png"]


def test_files_in_two_folders_each_get_their_own_image_of_the_same_name(write):
    thread = {"images": ["p.png"], "comments": []}
    members = {"a/t.json": thread, "a/p.png": picture(), "b/t.json": thread, "b/p.png": picture(colour="red")}
    with read_files([write(zipped(members))]) as reading:
        images = [reading.original_image(thread.images[0]) for thread in reading.threads()]
    assert images == [members["a/p.png"], members["b/p.png"]]


@pytest.mark.parametrize(
    "spelled",
    [
        "2026-03-14T15:09:00Z",
        "2026-03-14 17:09:00+02:00",
        "Sat, 14 Mar 2026 10:09:00 EST",
        "Sat Mar 14 2026 16:09:00 GMT+0100 (Central European Time)",
        "14-Mar-26 03:09 PM",
        "14.03.2026 15:09",
        "3/14/2026 3:09 PM",
        "2026/03/14 15:09",
        "46095.63125",
        1773500940,
        "1773500940000",
    ],
)
def test_one_time_in_many_spellings(spelled):
    assert parse_time(spelled).isoformat() == "2026-03-14T15:09:00+00:00"


@pytest.mark.parametrize("spelled", ["Tuesday", "March 2026", "10:30", "01/02/2026", "1 year ago", 5, True])
def test_a_time_is_never_made_up(spelled):
    with pytest.raises(ValueError, match=str(spelled)):
        parse_time(spelled)
