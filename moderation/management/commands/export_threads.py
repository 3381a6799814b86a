from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from moderation.models import Community, Label
from moderation.queries.export import exportable, json_lines, zip_pieces


class Command(BaseCommand):
    help = "Print threads with their labels, one JSON object a line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--community", metavar="NAME", help="only this community's threads")
        parser.add_argument("--labelled", action="store_true", help="only threads that have labels")
        parser.add_argument(
            "--zip", type=Path, dest="archive", metavar="FILE", help="write a new ZIP with images instead"
        )

    def handle(
        self, *args: Any, community: str | None, labelled: bool, archive: Path | None, **options: Any
    ) -> None:
        chosen = None
        if community is not None and not (chosen := Community.objects.filter(name=community).first()):
            names = ", ".join(Community.objects.values_list("name", flat=True)[:20]) or "none yet"
            raise CommandError(f"There is no community named “{community}”. Communities: {names}.")
        threads = exportable(chosen, labelled)
        if archive:
            try:
                with archive.open("xb") as file:
                    file.writelines(zip_pieces(threads))
            except OSError as error:
                raise CommandError(f"Cannot write {archive}: {error.strerror}.") from None
        else:
            for line in json_lines(threads):
                self.stdout.write(line)
        if Label.objects.filter(thread__is_example=True).exists():
            self.stderr.write("The example threads and their labels are never exported.", str)
