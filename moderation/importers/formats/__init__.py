"""One module a format. To add one, write its NAME, `recognises` and `read`, and list it here."""

from collections.abc import Iterator
from typing import Protocol
from xml.etree.ElementTree import Element

from moderation.importers.formats import (
    bluesky,
    checkrail,
    convokit,
    discord,
    discourse,
    disqus,
    github,
    hackernews,
    lemmy,
    mastodon,
    pushshift,
    reddit,
    wordpress,
    youtube,
    ytdlp,
)
from moderation.importers.intake import Intake
from moderation.importers.records import Record


class JsonFormat(Protocol):
    """Gets each top-level object of a file in turn, whether from a list or from lines."""

    NAME: str

    def recognises(self, record: Record) -> bool: ...
    def read(self, record: Record, intake: Intake) -> None: ...


class XmlFormat(Protocol):
    NAME: str
    DEPTH: int  # how far below the root its records lie

    def recognises(self, head: bytes) -> bool: ...
    def read(self, records: Iterator[Element], intake: Intake) -> None: ...


# Our own comes last, since other formats have a list of "comments" too.
JSON_FORMATS: list[JsonFormat] = [
    reddit,
    pushshift,
    discourse,
    discord,
    youtube,
    ytdlp,
    mastodon,
    bluesky,
    lemmy,
    hackernews,
    github,
    convokit,
    checkrail,
]
XML_FORMATS: list[XmlFormat] = [disqus, wordpress]
