"""Finds a table's header, and guesses what each column holds from its name and its first rows."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from moderation.importers.tables.names import NAMES, field_named, plain
from moderation.importers.tables.rows import Row
from moderation.importers.times import AmbiguousDate, parse_time

NOT_PROSE = re.compile(r"https?://\S+|[\d\s.,:/+TZ-]+|\S+@\S+|(?=.*\d)[\w.#-]+", re.ASCII)
SENTENCE_END = tuple(".!?。！？")
PRIVATE = re.compile(r"e?mail|^ip$|ipaddr|authorip|token|password|session")


@dataclass
class Layout:
    line: int  # of the header; 0 where there is none
    columns: dict[str, list[str]]  # each header, with the first values under it


def find_layout(sample: list[Row]) -> Layout:
    filled = [sum(map(bool, map(str.strip, cells))) for _, cells in sample]
    usual = Counter(filled).most_common(1)[0][0]
    # A title above the header fills fewer cells than the table does.
    candidates = [row for row, width in zip(sample[:20], filled, strict=False) if width >= min(usual, 2)]
    line, header = max(candidates[:10] or sample[:1], key=lambda row: header_likeness(row[1], usual))
    if header_likeness(header, usual) == (0, False):
        line, header = 0, [""] * max(len(cells) for _, cells in sample)
    columns: dict[str, list[str]] = {}
    for index, cell in enumerate(header):
        name = cell.strip()[:100]
        name = name if name and name not in columns else f"{name or 'Column'} {index + 1}"
        columns[name] = [cells[index] if index < len(cells) else "" for at, cells in sample if at > line]
    return Layout(line, columns)


def header_likeness(cells: list[str], usual: int) -> tuple[int, bool]:
    named = [cell.strip() for cell in cells if cell.strip()]
    known = len({field_named(cell) for cell in named} - {None})
    terse = all(
        len(cell.split()) <= 3
        and len(cell) <= 30
        and not cell[0].isdigit()
        and not cell.endswith(SENTENCE_END)
        for cell in named
    )
    return known if terse or known > 1 else 0, terse and len(named) >= usual


def guess(columns: dict[str, list[str]], among_several: bool) -> dict[str, str]:
    """From field to header. With a title and no text, each row is a post."""
    headers = {plain(header): header for header in reversed(columns)}
    mapping = {}
    for field, names in NAMES.items():
        named = (headers[name] for name in names if name in headers)
        if header := next((header for header in named if suits(field, columns[header])), None):
            mapping[field] = header
    if holds_posts(mapping, columns, among_several):
        renamed = {"id": "thread", "text": "post_text"}
        return {renamed.get(field, field): header for field, header in mapping.items()} | {
            field: mapping[field] for field in renamed.values() if field in mapping
        }
    if "text" not in mapping and (header := wordiest(columns, set(mapping.values()))):
        mapping["text"] = header
    if "parent_id" in mapping and not names_comments(mapping, columns):
        del mapping["parent_id"]
    # An address that differs on every row is the comment's own.
    if "url" in mapping and all_differ(columns[mapping["url"]]):
        del mapping["url"]
    return mapping


def suits(field: str, values: list[str]) -> bool:
    given = [value.strip() for value in values if value.strip()]
    if field == "text":
        return len(given) < 3 or not all(value.replace(".", "").isdigit() for value in given)
    if field == "created_at":
        return not given or any(map(is_time, given))
    if field == "id":
        return len(set(given)) * 2 > len(given)
    if field == "author":
        return not (given and all(value.startswith("t1_") for value in given))
    if field == "images":
        return all("." in value or value.startswith("data:") for value in given if value != "[]")
    return True


def is_time(value: str) -> bool:
    try:
        return parse_time(value) is not None
    except ValueError as error:
        return isinstance(error, AmbiguousDate)


def all_differ(values: list[str]) -> bool:
    return len(values) > 1 and len(set(values)) == len(values)


def holds_posts(mapping: dict[str, str], columns: dict[str, list[str]], among_several: bool) -> bool:
    if "title" not in mapping or "parent_id" in mapping or "comment" in plain(mapping.get("text", "")):
        return False
    titles = columns[mapping["title"]]
    if len(set(titles)) * 10 < len(titles) * 8 or {"id", "thread"} <= mapping.keys():
        return False
    counts_comments = any(plain(header) in ("numcomments", "commentcount") for header in columns)
    has_key = bool({"id", "thread"} & mapping.keys())
    return counts_comments or (has_key and (among_several or "text" not in mapping))


def wordiest(columns: dict[str, list[str]], taken: set[str]) -> str | None:
    """The one column that is plainly prose, in any language."""
    lengths = {
        header: fmean(0 if NOT_PROSE.fullmatch(value.strip()) else len(value.encode()) for value in values)
        for header, values in columns.items()
        if values and header not in taken and not PRIVATE.search(plain(header))
    }
    best, second, *_ = [*sorted(lengths.values(), reverse=True), 0, 0]
    return max(lengths, key=lengths.__getitem__) if best > 1.8 * second and best >= 4 else None


def names_comments(mapping: dict[str, str], columns: dict[str, list[str]]) -> bool:
    """Some scrapers give the parent as a person's name, or as a yes or no."""
    parents = {value.strip() for value in columns[mapping["parent_id"]]} - {""}
    authors = set(columns[mapping["author"]]) if "author" in mapping else set()
    return "id" in mapping and not parents & ((authors | {"True", "False"}) - set(columns[mapping["id"]]))
