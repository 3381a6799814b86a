import base64
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from moderation.management.backups import (
    FILES,
    MANIFEST,
    SECRET_KEY,
    TABLES,
    BackupError,
    Manifest,
    columns,
    tables_after,
)


def write_backup(path: Path) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.touch(mode=0o600)
    try:
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                manifest = write_tables(archive)
                # After the rows, because a file is stored before the row that names it.
                manifest.files = write_files(archive)
                archive.writestr(SECRET_KEY, settings.SECRET_KEY)
                archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return manifest


def write_files(archive: ZipFile) -> int:
    count = 0
    for name in stored_files(""):
        with (
            suppress(FileNotFoundError),
            default_storage.open(name) as source,
        ):  # It may just have been erased.
            with archive.open(ZipInfo(FILES + name), "w", force_zip64=True) as copy:
                shutil.copyfileobj(source, copy)
            count += 1
    return count


def write_tables(archive: ZipFile) -> Manifest:
    with snapshot():
        loader = MigrationLoader(connection)
        if not loader.applied_migrations:
            raise BackupError(f"There is nothing to back up: {connection.settings_dict['NAME']} is empty.")
        manifest = Manifest(migrations=sorted(loader.applied_migrations))
        for table in tables_after(manifest.migrations, loader):
            manifest.rows[table._meta.label_lower] = write_table(archive, table)
    return manifest


@contextmanager
def snapshot() -> Iterator[None]:
    """Every table as of one moment, while others go on writing."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")  # Django's own transactions take the write lock.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield


def write_table(archive: ZipFile, table: type[Model]) -> int:
    names = [field.attname for field in columns(table)]
    count = 0
    with archive.open(f"{TABLES}{table._meta.label_lower}.jsonl", "w", force_zip64=True) as file:
        for row in table._base_manager.order_by("pk").values(*names).iterator():
            file.write(json.dumps(row, default=as_text).encode() + b"\n")
            count += 1
    return count


def as_text(value: object) -> str:
    """In the forms that each field's `to_python` reads. Django's encoder would drop microseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def stored_files(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            yield from stored_files(f"{folder}{name}/")
