"""Comments typed or pasted by hand: one a paragraph, and indented under the one that they answer."""

import re

from moderation.importers.records import Record

SIGNED = re.compile(r"@?([\w.-]{1,40}(?: [\w.-]{1,40})?):\s+(.*)", re.DOTALL)
BLANK_LINES = re.compile(r"\n(?:[ \t]*\n)+")


def pasted_comments(text: str) -> list[Record]:
    text = text.replace("\r\n", "\n").expandtabs(4).strip("\n").rstrip()
    blocks = [
        block
        for block in (BLANK_LINES.split(text) if BLANK_LINES.search(text) else text.split("\n"))
        if block.strip()
    ]
    # Unless every comment is signed, "Edit: typo" would turn into an author.
    signed = all(SIGNED.match(block.strip()) for block in blocks)
    comments: list[Record] = []
    above: list[tuple[int, str]] = []
    for number, block in enumerate(blocks, 1):
        indent = len(block) - len(block.lstrip(" "))
        while above and above[-1][0] >= indent:
            above.pop()
        said = "\n".join(line.removeprefix(" " * indent) for line in block.split("\n")).strip()
        author, said = match.groups() if signed and (match := SIGNED.match(said)) else ("", said)
        comments.append(
            {"id": f"c{number}", "parent_id": above[-1][1] if above else "", "author": author, "text": said}
        )
        above.append((indent, f"c{number}"))
    return comments
