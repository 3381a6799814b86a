"""Disqus's export: every page it was ever embedded in as a <thread>, and comments as <post>."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from moderation.importers.intake import Intake
from moderation.importers.markup import from_html
from moderation.importers.records import Record

NAME = "Disqus"
DEPTH = 1
SOURCE = "disqus"


def recognises(head: bytes) -> bool:
    return bool(re.search(rb"<disqus[\s>]", head))


def read(records: Iterator[Element], intake: Intake) -> None:
    pages: dict[str, Record] = {}
    commented: set[str] = set()
    for record in records:
        if record.tag == "thread":
            pages[key(record)] = {
                "community": record.findtext("forum"),
                "title": record.findtext("title"),
                "text": from_html(record.findtext("message")).text,
                "url": record.findtext("link"),
                "author": record.findtext("author/name"),
                "created_at": record.findtext("createdAt"),
            }
        elif record.tag == "post":
            commented.add(page := key(record.find("thread")))
            read_comment(record, intake.post(record, source=SOURCE, id=page), intake)
    for page in commented & pages.keys():
        intake.post(None, source=SOURCE, id=page, **pages[page])
    if empty := len(pages.keys() - commented):
        intake.note(None, f"Pages with no comments were left out: {empty:,}.")


def read_comment(record: Element, thread: int | None, intake: Intake) -> None:
    page = from_html(record.findtext("message"))
    intake.comment(
        record,
        thread,
        id=key(record),
        parent_id=key(record.find("parent")),
        text=page.text,
        images=page.images + page.linked_images,
        author=record.findtext("author/username") or record.findtext("author/name"),
        created_at=record.findtext("createdAt"),
        deleted=record.findtext("isDeleted", "").strip() == "true",
    )


def key(element: Element | None) -> str:
    return "" if element is None else element.get("{http://disqus.com/disqus-internals}id", "")
