"""XML, one record at a time, with namespaces dropped and entities refused."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from moderation.importers import limits
from moderation.importers.files import File
from moderation.importers.findings import Unreadable, Unrecognised
from moderation.importers.formats import XML_FORMATS
from moderation.importers.intake import Intake

# XML forbids these, but blogs write them out just as someone pasted them.
CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")


def read_xml(file: File, intake: Intake) -> str:
    """Gives the name of the file's format."""
    head = file.head.replace(b"\0", b"")
    reader = next((reader for reader in XML_FORMATS if reader.recognises(head)), None)
    if reader is None:
        raise Unrecognised("This is a web page, or XML that is neither a Disqus nor a WordPress export.")
    reader.read(records(file, intake, reader.DEPTH), intake)
    return reader.NAME


class Lines:
    """Feeds the parser a line at a time, so that an element's line is known."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.lines, self.number, self.started = lines, 1, False
        self.ended = False

    def read(self, size: int) -> str:
        for line in self.lines:
            self.number += self.ended
            self.ended = line.endswith("\n")
            # WordPress plugins often print blank lines before the declaration.
            if line := line if self.started else line.lstrip():
                self.started = True
                return CONTROLS.sub("\ufffd", line)
        return ""


def records(file: File, intake: Intake, depth: int) -> Iterator[Element]:
    """The elements `depth` levels below the root."""
    intake.line_of = lambda row: int(row.attrib["line"]) if isinstance(row, Element) else None
    with file.text() as stream:
        lines = Lines(iter(lambda: stream.readline(limits.MB), ""))
        path: list[Element] = []
        try:
            for event, element in iterparse(lines, ("start", "end")):
                if event == "start":
                    path.append(element)
                    element.set("line", str(lines.number))
                    if len(path) > limits.NESTING:
                        raise Unreadable(
                            f"It is nested more than {limits.NESTING} levels deep.", lines.number
                        )
                    continue
                path.pop()
                element.tag = local_name(element.tag)
                if len(path) == depth:
                    yield element
                    path[-1].remove(element)
        except ParseError as error:
            cause = f"The XML is broken or cut short: {ErrorString(error.code)}."
            raise Unreadable(cause, lines.number) from error
        except DefusedXmlException as error:
            raise Unreadable("It declares XML entities, which are never expanded.", lines.number) from error


def local_name(tag: str) -> str:
    # WordPress has both content:encoded and excerpt:encoded.
    return "excerpt" if tag.endswith("/excerpt/}encoded") else tag.rpartition("}")[2]
