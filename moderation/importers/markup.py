"""HTML as text that keeps its link addresses and marks its quotations with ">"."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser

import nh3

from ml.conversation import storable
from moderation.importers.links import is_link, looks_like_image

BLOCKS = {"p", "div", "aside", "blockquote", "pre", "ul", "ol", "table", "hr", "figure", "dl"}
BLOCKS |= {f"h{level}" for level in range(1, 7)}
LINES = {"li", "tr", "dt", "dd", "figcaption"}
TAGS = BLOCKS | LINES | {"a", "img", "br", "td", "th"}
ATTRIBUTES = {"a": {"href", "class"}, "img": {"src", "alt", "class"}, "div": {"class"}}
DECORATIONS = {"avatar", "emoji", "site-icon", "thumbnail", "wp-smiley", "onebox-avatar"}
# Discourse's captions: the file size under an image, and the name above a quotation.
CAPTIONS = {"meta", "title"}
DEEPEST_QUOTE = 10


@dataclass
class Page:
    text: str | None
    images: list[str]
    linked_images: list[str]


def from_html(html: str | None, *, keep_lines: bool = False) -> Page:
    """`keep_lines` is for blogs, which store a typed line break as it was typed."""
    if not html:
        return Page(html, [], [])
    writer = Writer(keep_lines)
    # nh3 mends the markup as a browser would, so that the writer meets only balanced tags.
    writer.feed(nh3.clean(str(storable(html)), tags=TAGS, attributes=ATTRIBUTES, link_rel=None))
    writer.close()
    writer.end_line()
    return Page("\n".join(writer.lines), writer.images, writer.linked_images)


class Writer(HTMLParser):
    def __init__(self, keep_lines: bool) -> None:
        super().__init__()
        self.keep_lines = keep_lines
        self.lines: list[str] = []
        self.line: list[str] = []
        self.images: list[str] = []
        self.linked_images: list[str] = []
        self.quotes = self.last_quotes = self.preformatted = self.captions = 0
        self.gap = False
        self.href = self.link_text = self.bullet = ""
        self.link_classes: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = {name: value or "" for name, value in attrs}
        classes = set(named.get("class", "").split())
        if tag == "div" and (self.captions or classes & CAPTIONS):
            self.captions += 1
        elif tag == "a":
            self.href, self.link_text, self.link_classes = absolute(named.get("href", "")), "", classes
        elif tag == "img" and classes & {"emoji", "wp-smiley"}:
            self.handle_data(named.get("alt", ""))
        elif tag == "img" and named.get("src") and not classes & DECORATIONS:
            self.images.append(self.href if "lightbox" in self.link_classes else absolute(named["src"]))
        elif tag == "br":
            self.end_line(gap=not self.line)
        elif tag in BLOCKS or tag in LINES:
            self.end_line(gap=tag in BLOCKS)
            self.quotes += tag == "blockquote"
            self.preformatted += tag == "pre"
            self.bullet = "- " if tag == "li" else self.bullet

    def handle_endtag(self, tag: str) -> None:
        if tag == "div" and self.captions:
            self.captions -= 1
        elif tag == "a":
            self.end_link()
        elif tag in ("td", "th"):
            self.line.append(" ")
        elif tag in BLOCKS or tag in LINES:
            self.end_line(gap=tag in BLOCKS)
            self.quotes -= tag == "blockquote"
            self.preformatted -= tag == "pre"

    def handle_data(self, data: str) -> None:
        if self.captions:
            return
        self.link_text += data if self.href else ""
        first, *rest = data.split("\n") if self.keep_lines or self.preformatted else [data]
        self.line += [first] if first else []
        for index, line in enumerate(rest):
            self.end_line(gap=index > 0 and not self.line)
            self.line = [line] if line else []

    def end_link(self) -> None:
        href, shown = self.href, self.link_text.strip()
        is_name = self.link_classes & {"mention", "hashtag"}
        if is_link(href) and not is_name and "lightbox" not in self.link_classes:
            self.linked_images += [href] if looks_like_image(href) else []
            line, stem = "".join(self.line).rstrip(), shown.rstrip(".…")
            if stem and line.endswith(shown) and href.startswith((stem, f"https://{stem}", f"http://{stem}")):
                self.line = [line.removesuffix(shown), href]
            else:
                self.line.append(f" ({href})" if shown else f" {href} ")
        self.href, self.link_classes = "", set()

    def end_line(self, gap: bool = False) -> None:
        line = "".join(self.line)
        line = line.rstrip() if self.preformatted else re.sub(r"[ \t\r\n]+", " ", line).strip()
        if line:
            quotes = min(self.quotes, DEEPEST_QUOTE)
            if self.gap and self.lines:
                self.lines.append(("> " * min(quotes, self.last_quotes)).strip())
            self.lines.append("> " * quotes + self.bullet + line)
            self.gap, self.last_quotes, self.bullet = False, quotes, ""
        self.line, self.gap = [], self.gap or gap


def absolute(url: str) -> str:
    return f"https:{url}" if url.startswith("//") else url
