from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from moderation.management.backups import BackupError
from moderation.management.backups.writing import write_backup


class Command(BaseCommand):
    help = (
        "Writes the database, the images and the retrained models to one ZIP file. Checkrail may be running."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        try:
            manifest = write_backup(file)
        except (BackupError, OSError) as error:
            raise CommandError(f"Cannot write {file}. {error}") from error
        self.stdout.write(
            f"Saved {sum(manifest.rows.values()):,} rows and {manifest.files:,} files in {file}."
        )
