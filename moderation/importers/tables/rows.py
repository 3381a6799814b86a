"""A CSV, TSV or XLSX file as numbered rows of strings."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from typing import Any
from zipfile import ZipFile

lazy from openpyxl import load_workbook  # slow to import, and most processes never need it
lazy from openpyxl.utils.escape import unescape

from moderation.importers import limits
from moderation.importers.files import File, check_archive, is_workbook
from moderation.importers.findings import Unreadable, Unrecognised
from moderation.importers.tables.names import field_named

Row = tuple[int, list[str]]
Rows = Callable[[], Iterator[Row]]

DELIMITERS = ",;\t|"
ONE_COLUMN = "\x1f"
DOCUMENT_START = re.compile(r'[\[{]\s*$|\[?\{\s*"|<\?xml')
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
OTHER_KINDS = (b"%PDF", b"Rar!", b"7z\xbc", b"PAR1")
csv.field_size_limit(limits.IMAGE_BYTES * 2)


def text_rows(file: File) -> Rows:
    if file.head.startswith(OLD_EXCEL):
        raise Unrecognised("This is an old or password-protected Excel file. Save it as plain .xlsx.")
    if file.head.startswith(OTHER_KINDS) or b"\0" * 4 in file.head[:200]:
        raise Unrecognised("This is not a text file, a spreadsheet or a ZIP.")
    with file.text() as stream:
        sample = list(islice(iter(partial(stream.readline, limits.MB), ""), 500))
    delimiter = max([ONE_COLUMN, *DELIMITERS], key=partial(fit, sample))
    for line, text in enumerate(sample[:5] if not fit(sample, delimiter)[0] else [], 1):
        if DOCUMENT_START.match(text):
            raise Unreadable("JSON or XML begins here, after other text. Remove what stands above it.", line)
    # Tab-separated files often have no quoting, and then a quotation mark is just a character.
    quoted = delimiter not in ("\t", ONE_COLUMN) or is_quoted(sample, delimiter)

    def rows() -> Iterator[Row]:
        with file.text() as stream:
            lines = iter(partial(stream.readline, limits.DOCUMENT_BYTES), "")
            quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
            spaced = delimiter in ",;"
            reader = csv.reader(
                lines, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=spaced
            )
            line = 1
            try:
                for cells in reader:
                    if any(map(str.strip, cells)):
                        yield line, cells
                    line = reader.line_num + 1
            except csv.Error as error:
                cause = f"A quotation mark in this row is out of place or never closed ({error})."
                raise Unreadable(cause, line) from error

    return rows


def fit(sample: list[str], delimiter: str) -> tuple[int, float]:
    """A delimiter fits if it brings out known headers, or else rows of one width."""
    rows = [cells for cells in csv.reader(sample, delimiter=delimiter, skipinitialspace=True) if any(cells)]
    if not rows:
        return 0, 0
    width, frequency = Counter(map(len, rows)).most_common(1)[0]
    headers = [cells for cells in rows[:10] if len(cells) >= width and (width > 1 or delimiter == ONE_COLUMN)]
    known = max((len({field_named(cell) for cell in cells} - {None}) for cells in headers), default=0)
    return known, frequency / len(rows) if width > 1 else 0.6 * (delimiter == ONE_COLUMN)


def is_quoted(sample: list[str], delimiter: str) -> bool:
    try:
        list(csv.reader(sample, delimiter=delimiter, strict=True))
    except csv.Error as error:
        return "end of data" in str(error)
    return True


@contextmanager
def sheets(file: File) -> Iterator[dict[str, Rows]]:
    """The visible ones, by name."""
    with file.opener() as stream, warnings.catch_warnings(action="ignore"):
        archive = ZipFile(stream)
        if not is_workbook(archive):
            raise Unrecognised("A ZIP inside a ZIP is not opened.")
        check_archive(archive, file.size)
        try:
            workbook = load_workbook(stream, read_only=True, data_only=True)
        except Exception as error:  # openpyxl passes on whatever its parsers raise
            raise Unreadable("The workbook is damaged.") from error
        with closing(workbook):
            visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            yield {sheet.title: partial(sheet_rows, sheet) for sheet in visible}


def sheet_rows(sheet: Any) -> Iterator[Row]:
    # Many programs write a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    line = 0
    try:
        for line, values in enumerate(sheet.values, 1):
            if any(map(str.strip, cells := spelled(values))):
                yield line, cells
    except Exception as error:
        raise Unreadable("The sheet is damaged.", line + 1) from error


def spelled(values: Iterable[object]) -> list[str]:
    return ["" if cell is None else unescape(str(cell)).replace("\r\n", "\n") for cell in values]
