"""WordPress's export (WXR), and the dialect of it that Disqus imports."""

import html
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from moderation.importers.intake import Intake
from moderation.importers.links import host
from moderation.importers.markup import from_html

NAME = "WordPress"
DEPTH = 2


def recognises(head: bytes) -> bool:
    return b"<rss" in head and b"wordpress.org/export/" in head


def read(records: Iterator[Element], intake: Intake) -> None:
    site, private = "", 0
    for record in records:
        if record.tag == "link":
            site = (record.text or "").strip().partition("://")[2].rstrip("/")
        elif record.tag == "item":
            is_article = record.findtext("post_type", "post") in ("post", "page")
            is_public = record.findtext("status", "publish") == "publish" and not record.findtext(
                "post_password"
            )
            if record.find("comment") is not None or (is_article and is_public):
                read_item(record, site or host(record.findtext("link", "").strip()), intake)
            else:
                private += is_article
    if private:
        intake.note(None, f"Drafts and private posts with no comments were left out: {private:,}.")


def read_item(item: Element, site: str, intake: Intake) -> None:
    page = from_html(item.findtext("encoded"), keep_lines=True)
    thread = intake.post(
        item,
        source=f"wordpress:{site}"[:200],
        id=item.findtext("post_id") or item.findtext("thread_identifier") or item.findtext("link"),
        community=site[:200],
        title=from_html(item.findtext("title")).text,
        text=page.text,
        images=page.images,
        author=item.findtext("creator"),
        created_at=item.findtext("post_date_gmt"),
        url=item.findtext("link"),
    )
    for comment in item.findall("comment"):
        if (kind := comment.findtext("comment_type")) in ("pingback", "trackback"):
            intake.skip(comment, f"This is a {kind}, not a comment.")
            continue
        page = from_html(comment.findtext("comment_content"), keep_lines=True)
        parent = comment.findtext("comment_parent", "").strip()
        intake.comment(
            comment,
            thread,
            id=comment.findtext("comment_id", "").strip(),
            parent_id="" if parent == "0" else parent,
            text=page.text,
            images=page.images,
            author=html.unescape(comment.findtext("comment_author", "")),
            created_at=comment.findtext("comment_date_gmt"),
            deleted=comment.findtext("comment_approved") == "trash",
        )
