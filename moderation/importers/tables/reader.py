"""Reads tables by a guess at their columns, which the user may correct."""

from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath

from ml.conversation import storable
from moderation.importers.files import File
from moderation.importers.findings import Unreadable, Unrecognised
from moderation.importers.intake import Intake
from moderation.importers.tables.cells import read_rows
from moderation.importers.tables.columns import Layout, find_layout, guess
from moderation.importers.tables.names import field_named, plain
from moderation.importers.tables.rows import Row, Rows, sheets, text_rows
from moderation.importers.times import DateOrder, evident_order, is_ambiguous

EVERY_TABLE = ""
SAMPLE_ROWS = 200
ENDINGS = {".csv", ".tsv", ".tab"}


class Undecided(Unreadable):
    """The user can settle it, by naming a column or the order of the dates."""


class NoText(Undecided):
    pass


@dataclass
class Table:
    name: str
    headers: list[str]
    mapping: dict[str, str]


@dataclass
class Tables:
    # For a table's name, or EVERY_TABLE: the header of each field, or "" for none.
    chosen: dict[str, dict[str, str]] = field(default_factory=dict)
    dates: DateOrder | None = None
    among_several: bool = False
    seen: list[Table] = field(default_factory=list)

    def read(self, file: File, intake: Intake, is_workbook: bool) -> str:
        """Gives the name of the file's format."""
        if is_workbook:
            self.read_workbook(file, intake)
            return "Excel workbook"
        if not file.named_by_user and not ENDINGS & set(PurePosixPath(file.name.lower()).suffixes):
            raise Unrecognised("It is in no format that Checkrail reads.")
        self.read_table(text_rows(file), intake)
        return "Table"

    def read_workbook(self, file: File, intake: Intake) -> None:
        with sheets(file) as found:
            tables = {f"{file.name}, sheet {title}": rows for title, rows in found.items()}
            samples = {name: sample for name, rows in tables.items() if (sample := first_rows(rows))}
            if not samples:
                raise Unrecognised("There are no rows.")
            # A sheet of notes is prose too, so only the fullest sheet is read on a mere guess.
            fullest = max(samples, key=lambda name: sum(len(cells) for _, cells in samples[name]))
            chosen = [name for name in samples if self.names_its_text(find_layout(samples[name]))] or [
                fullest
            ]
            self.among_several |= len(chosen) > 1
            for name in samples:
                intake.file = name
                if name in chosen:
                    self.read_table(tables[name], intake)
                else:
                    intake.note(None, "Not read. No column is headed as comments, text or a title.")

    def names_its_text(self, layout: Layout) -> bool:
        named = plain(self.chosen.get(EVERY_TABLE, {}).get("text", ""))
        return any(
            field_named(header) in ("text", "title") or plain(header) == named for header in layout.columns
        )

    def read_table(self, rows: Rows, intake: Intake) -> None:
        sample = first_rows(rows)
        if not sample:
            raise Unrecognised("There are no rows.")
        layout = find_layout(sample)
        headers, mapping = list(layout.columns), self.mapping(layout, intake.file)
        self.seen.append(Table(intake.file, headers, mapping))
        if not {"text", "title"} & mapping.keys():
            listed = ", ".join(f"“{header}”" for header in headers[:30])
            raise NoText(f"It is not clear which column holds the comments' text: {listed}.", layout.line)
        positions = {name: headers.index(header) for name, header in mapping.items()}
        if "created_at" in mapping:
            times = layout.columns[mapping["created_at"]]
            intake.date_order = self.dates or date_order(rows, positions["created_at"], times)
        below = (row for row in rows() if row[0] > layout.line and list(map(str.strip, row[1])) != headers)
        label = str(storable(PurePosixPath(intake.file).name[:200]))
        read_rows(below, positions, headers, label, intake)

    def check_chosen(self) -> None:
        """A choice for every table holds where the column is, and must hold somewhere."""
        known = {plain(header) for table in self.seen for header in table.headers} | {""}
        for header in self.chosen.get(EVERY_TABLE, {}).values():
            if plain(header) not in known:
                raise Unreadable(f"No table has a column named “{header}”.")

    def mapping(self, layout: Layout, name: str) -> dict[str, str]:
        mapping = guess(layout.columns, self.among_several)
        headers = {plain(header): header for header in layout.columns} | {"": ""}
        for wanted, header in self.chosen.get(name, self.chosen.get(EVERY_TABLE, {})).items():
            found = header if header in layout.columns else headers.get(plain(header))
            if found is not None:
                mapping = {other: taken for other, taken in mapping.items() if taken != found} | {
                    wanted: found
                }
        return {wanted: header for wanted, header in mapping.items() if header}


def first_rows(rows: Rows) -> list[Row]:
    return list(islice(rows(), SAMPLE_ROWS))


def date_order(rows: Rows, position: int, first_times: list[str]) -> DateOrder | None:
    """One date such as 25/02/2024 settles the whole column."""
    if not any(is_ambiguous(time) or evident_order(time) for time in first_times):
        return None
    doubt = None
    for line, cells in rows():
        time = cells[position] if position < len(cells) else ""
        if order := evident_order(time):
            return order
        if not doubt and is_ambiguous(time):
            doubt = Undecided(f"The date “{time[:40]}” could be day first or month first.", line)
    if doubt:
        raise doubt
    return None
