"""Users' Markdown as inert HTML. Nothing is hidden: a link shows its address and goes nowhere."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from django import template
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

from ml.conversation import WordWeight, storable

register = template.Library()

# Highlights ride through the parser as lone surrogates, which no stored text or character entity can hold.
WEAK, STRONG, END = "\ud800", "\ud801", "\ud802"
MARKERS = re.compile(f"([{WEAK}{STRONG}{END}])")
MARK_TAGS = {WEAK: "<mark>", STRONG: '<mark class="strong">'}
SYNTAX = re.compile(r"[*_~`>\[&\\#]|^\s*(?:[-+]|\d+[.)])\s", re.MULTILINE)
EDGE_SYNTAX = "*_~`> \t\r\n"
LONGEST_PARSED = 10_000
LONG = 1200


class Parser(MarkdownIt):
    """Addresses are only ever shown, so they stay as they were typed."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


PARSER = Parser("commonmark", {"html": False}).enable("strikethrough").disable(["reference", "autolink"])


class Writer:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.mark = ""

    def text(self, text: str) -> None:
        """A highlight closes and opens again around each tag, so that the two never cross."""
        for piece in MARKERS.split(text):
            if piece in (WEAK, STRONG, END):
                self.mark = MARK_TAGS.get(piece, "")
            elif piece:
                html = escape(piece).replace("\n", "<br>")
                self.parts.append(f"{self.mark}{html}</mark>" if self.mark else html)

    def element(self, opening: str, text: str, closing: str) -> None:
        self.parts.append(opening)
        self.text(text)
        self.parts.append(closing)

    def address(self, token: Token) -> None:
        self.element(
            ' <span class="address">(', " ".join(str(v) for v in token.attrs.values() if v), ")</span>"
        )

    def tokens(self, tokens: Sequence[Token]) -> None:
        links = []
        for token in tokens:
            match token.type:
                case "inline":
                    self.tokens(token.children or [])
                case "text":
                    self.text(token.content)
                case "softbreak" | "hardbreak":
                    self.text("\n")
                case "code_inline":
                    self.element("<code>", token.content, "</code>")
                case "fence" | "code_block":
                    self.element("<pre>", f"{token.info}\n{token.content}".strip("\n"), "</pre>")
                case "link_open":
                    links.append(token)
                case "link_close":
                    self.address(links.pop())
                case "image":
                    self.element("[image: ", token.content, "]")
                    self.address(token)
                case "heading_open":
                    self.parts.append('<p class="heading">')
                case "heading_close":
                    self.parts.append("</p>")
                case "list_item_open" if token.info:
                    self.parts.append(f'<li value="{int(token.info)}">')
                case _:
                    self.parts.append(f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}>")


def with_markers(text: str, spans: Iterable[WordWeight]) -> str:
    ordered = sorted(spans, key=lambda span: (span[0], -span[2]))
    heaviest = max((weight for _, _, weight in ordered), default=0)
    pieces, done = [], 0
    for start, end, weight in ordered:
        start = max(start, done)
        covered = text[start:end]
        if words := covered.strip(EDGE_SYNTAX):
            start += covered.index(words)
            pieces += [text[done:start], STRONG if weight >= heaviest / 2 else WEAK, words, END]
            done = start + len(words)
    return "".join(pieces) + text[done:]


@register.simple_tag
def prose(text: str, spans: Iterable[WordWeight] = ()) -> SafeString:
    """Spans count code points of the raw text."""
    marked = re.sub(r"\r\n?", "\n", with_markers(str(storable(text)), spans))
    tokens = PARSER.parse(marked) if len(text) <= LONGEST_PARSED and SYNTAX.search(text) else []
    writer = Writer()
    # The parser silently drops what is nested past its limit.
    if tokens and max(token.level for token in tokens) < PARSER.options["maxNesting"] - 1:
        writer.tokens(tokens)
    else:
        for paragraph in re.split(r"\n\s*\n", marked.strip()):
            writer.element("<p>", paragraph, "</p>")
    attributes = (
        'class="prose long" tabindex="0"' if len(text) > LONG or text.count("\n") > 24 else 'class="prose"'
    )
    return SafeString(f'<div {attributes} dir="auto">{"".join(writer.parts)}</div>')
