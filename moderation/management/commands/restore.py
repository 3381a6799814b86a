import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.core.management.base import BaseCommand, CommandError

from moderation.management.backups import BackupError
from moderation.management.backups.restoring import restore_backup


class Command(BaseCommand):
    help = "Fills an empty database, SQLite or PostgreSQL, and the file storage from a backup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        try:
            manifest = restore_backup(file)
        except (BackupError, BadZipFile, zlib.error, OSError) as error:
            raise CommandError(f"Cannot restore {file}. {error}") from error
        self.stdout.write(f"Restored {sum(manifest.rows.values()):,} rows and {manifest.files:,} files.")
