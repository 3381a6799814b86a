"""JSON as one document, a list, several documents in a row, or one object a line."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, islice
from typing import IO, Any

from moderation.importers import limits
from moderation.importers.files import File
from moderation.importers.findings import Empty, Problem, Unreadable, Unrecognised
from moderation.importers.formats import JSON_FORMATS, JsonFormat
from moderation.importers.intake import Intake
from moderation.importers.records import Record

TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[{}\n]')
NOT_SPACE = re.compile(r"\S")
TOO_DEEP = f"It is nested more than {limits.NESTING} levels deep, which is past the limit."
TOO_LONG = (
    f"One JSON document or line is larger than the limit of {limits.DOCUMENT_BYTES // limits.MB} MB. "
    "Split it, or export one record a line."
)
UNKNOWN = "This JSON is in no format that Checkrail reads. A thread needs a list named “comments”."


def read_json(file: File, intake: Intake) -> str:
    """Gives the name of the file's format."""
    found: JsonFormat | None = None
    strangers: list[int | None] = []
    with file.text() as stream:
        records = lines(stream, intake) if has_lines(file) else Document(stream).records(intake)
        for record in records:
            if reader := recognise(record, found):
                found = reader
                reader.read(record, intake)
            else:
                strangers.append(intake.line_of(record))
                if not found and len(strangers) > 20:
                    break
    if not found and not strangers:
        raise Empty("The list is empty.")
    if not found:
        raise Unrecognised(UNKNOWN)
    for line in strangers:
        intake.findings.add(Problem(file.name, line, "This is neither a thread nor a comment.", skipped=True))
    return found.NAME


def recognise(record: object, likely: JsonFormat | None) -> JsonFormat | None:
    if not isinstance(record, dict):
        return None
    if likely and likely is not JSON_FORMATS[-1] and likely.recognises(record):
        return likely
    return next((reader for reader in JSON_FORMATS if reader.recognises(record)), None)


def bounded_lines(stream: IO[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(partial(stream.readline, limits.DOCUMENT_BYTES), ""), 1):
        if len(line) == limits.DOCUMENT_BYTES:
            raise Unreadable(TOO_LONG, number)
        if not line.isspace():
            yield number, line


def has_lines(file: File) -> bool:
    """Looks at two lines, so that one damaged line does not lose the rest."""
    with file.text() as stream:
        first = [line for _, line in islice(bounded_lines(stream), 2)]
    if len(first) == 2 and first[0].lstrip().startswith("{"):
        for line in first:
            with suppress(ValueError, RecursionError):
                return line.startswith("{") and isinstance(json.loads(line), dict)
    return False


def lines(stream: IO[str], intake: Intake) -> Iterator[Any]:
    number = 0
    intake.line_of = lambda row: number
    for number, line in bounded_lines(stream):  # noqa: B007
        try:
            record = json.loads(line.lstrip("\ufeff"))
            check_depth(record)
        except RecursionError:
            intake.skip(None, TOO_DEEP)
        except ValueError as error:
            intake.skip(None, invalid(error))
        else:
            yield record


def check_depth(value: object) -> None:
    """The parser itself goes on until its stack is full, which differs from machine to machine."""
    level: list[Any] = [value]
    for _ in range(limits.NESTING + 1):
        if not (holders := [each for each in level if type(each) in (dict, list)]):
            return
        level = list(
            chain.from_iterable(each.values() if isinstance(each, dict) else each for each in holders)
        )
    raise RecursionError


def invalid(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"The JSON is broken or cut short at column {error.colno}: {error.msg.removesuffix(' at')}."
    return "The JSON holds a number that is too long to read."


class Document:
    def __init__(self, stream: IO[str]) -> None:
        self.text = stream.read(limits.DOCUMENT_BYTES + 1)
        if len(self.text) > limits.DOCUMENT_BYTES:
            raise Unreadable(TOO_LONG)
        self.objects: list[Record] = []

    def records(self, intake: Intake) -> Iterator[Any]:
        intake.line_of = lambda row: self.lines.get(id(row)) if isinstance(row, dict) else None
        stack = list(self.values())[::-1]
        while stack:
            if isinstance(found := stack.pop(), list):
                stack.extend(reversed(found))
            else:
                yield found

    def values(self) -> Iterator[Any]:
        decoder, end = json.JSONDecoder(object_hook=self.remember), 0
        while start := NOT_SPACE.search(self.text, end):
            try:
                found, end = decoder.raw_decode(self.text, start.start())
                check_depth(found)
            except RecursionError as error:
                raise Unreadable(TOO_DEEP) from error
            except ValueError as error:
                raise Unreadable(invalid(error), getattr(error, "lineno", None)) from error
            yield found

    def remember(self, record: Record) -> Record:
        self.objects.append(record)
        return record

    @cached_property
    def lines(self) -> dict[int, int]:
        """The line on which each object opens. The parser met them in the order of their closing braces."""
        line, opened, closed = 1, [], []
        for token in TOKEN.finditer(self.text):
            if token[0] == "\n":
                line += 1
            elif token[0] == "{":
                opened.append(line)
            elif token[0] == "}":
                closed.append(opened.pop())
        return dict(zip(map(id, self.objects), closed, strict=True))
