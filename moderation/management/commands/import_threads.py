import gc
import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from moderation.actions.communities import ensure_community
from moderation.actions.fetching import fetch_some, unclaimed
from moderation.actions.importing import import_reading
from moderation.importers import Problem, Reading, Unreadable, read_files
from moderation.importers.survey import Survey
from moderation.importers.tables.names import FIELDS
from moderation.importers.tables.reader import EVERY_TABLE, NoText, Tables, Undecided
from moderation.importers.times import DateOrder
from moderation.models import Attachment
from moderation.right_of_way import importing

PROBLEMS_PRINTED = 50


class Command(BaseCommand):
    help = "Imports threads from export files, folders or ZIPs. Importing again adds only what is new."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--community", metavar="NAME", help="import into this one, not those the files name"
        )
        parser.add_argument("--fetch-images", action="store_true", help="download linked images")
        parser.add_argument("--dry-run", action="store_true", help="read and report, but store nothing")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")
        parser.add_argument(
            "--only", action="append", default=[], metavar="NAME", help="of a dump, keep only this community"
        )
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            type=column,
            metavar="FIELD=HEADER",
            help=f"say which column of a table holds a field: {', '.join(FIELDS)}",
        )
        parser.add_argument("--dates", choices=get_args(DateOrder), help="how a table means 01/02/2026")

    def handle(self, *args: Any, **options: Any) -> None:
        gc.freeze()  # A long import would otherwise walk all the loaded code again and again.
        tables = Tables({EVERY_TABLE: dict(options["column"])}, options["dates"])
        try:
            with (
                importing(),
                bar("Reading") as progress,
                read_files(
                    options["files"], only=options["only"], tables=tables, progress=progress
                ) as reading,
            ):
                tables.check_chosen()
                progress(1)
                report = (
                    Survey(reading).finish().report() if options["dry_run"] else self.store(reading, options)
                )
        except NoText as error:
            raise CommandError(f"{error} Name it with --column text=HEADER.") from error
        except Undecided as error:
            raise CommandError(f"{error} Add --dates day-first or --dates month-first.") from error
        except Unreadable as error:
            raise CommandError(f"{error} Nothing was imported.") from error
        report["columns"] = {table.name: table.mapping for table in tables.seen}
        self.stdout.write(json.dumps(report) if options["json"] else "\n".join(in_words(report)))

    def store(self, reading: Reading, options: dict[str, Any]) -> dict[str, Any]:
        try:
            community = ensure_community(options["community"]) if options["community"] else None
        except ValidationError as error:
            raise CommandError(f"--community: {error.messages[0]}") from error
        with bar("Importing") as progress:
            report, stored = import_reading(
                reading,
                community=community,
                actor=None,
                origin="the command line",
                fetch_images=options["fetch_images"] or None,
                progress=progress,
            )
        if stored.wanted_images:
            with tqdm(
                desc="Fetching images", total=unclaimed().count(), disable=None, leave=False
            ) as fetching:
                while tried := fetch_some():
                    fetching.update(tried)
            report |= image_outcome(stored.thread_ids)
        return report


def image_outcome(thread_ids: list[int]) -> dict[str, int]:
    outcome = {"stored_images": 0, "wanted_images": 0}
    for start in range(0, len(thread_ids), 1000):
        attachments = Attachment.objects.filter(thread__in=thread_ids[start : start + 1000])
        outcome["stored_images"] += attachments.exclude(image=None).count()
        outcome["wanted_images"] += attachments.filter(wanted=True).count()
    return outcome


def column(given: str) -> tuple[str, str]:
    field, sign, header = given.partition("=")
    if not sign or field not in FIELDS:
        raise ArgumentTypeError(f"write FIELD=HEADER, where FIELD is one of: {', '.join(FIELDS)}")
    return field, header


@contextmanager
def bar(title: str) -> Iterator[Callable[[float], None]]:
    with tqdm(desc=title, total=1, bar_format="{l_bar}{bar}| {elapsed}", disable=None, leave=False) as shown:

        def move(done: float) -> None:
            shown.update(done - shown.n)

        yield move


def in_words(report: dict[str, Any]) -> Iterator[str]:
    yield f"Format: {', '.join(report['formats'])}"
    for name, mapping in report["columns"].items():
        yield f"Columns of {name}: {', '.join(f'{field}={header}' for field, header in mapping.items())}"
    if "new_threads" in report:
        yield "Threads: {threads:,} ({new_threads:,} new)".format(**report)
        yield (
            "Comments: {comments:,} ({new_comments:,} new, {updated_comments:,} updated, "
            "{unchanged_comments:,} unchanged)"
        ).format(**report)
        yield "Images: {images:,} ({stored_images:,} stored)".format(**report)
    else:
        yield "Threads: {threads:,}\nComments: {comments:,}\nImages: {images:,}".format(**report)
    yield f"Skipped: {report['skipped']:,}"
    if report["partial"]:
        yield f"The export is partial: it holds {report['partial']}."
    yield from (f"  {Problem(**problem)}" for problem in report["problems"][:PROBLEMS_PRINTED])
    if (more := len(report["problems"][PROBLEMS_PRINTED:]) + report["unlisted_problems"]) > 0:
        yield f"  and {more:,} more; --json lists up to 1,000 of each kind."
    if "new_threads" not in report:
        yield "This was a dry run: nothing was stored."
