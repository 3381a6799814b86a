import json
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from moderation.management.backups import (
    FILES,
    FORMAT_VERSION,
    MANIFEST,
    SECRET_KEY,
    TABLES,
    BackupError,
    Manifest,
    columns,
    tables_after,
)

ROWS_AT_ONCE = 2000


def restore_backup(path: Path) -> Manifest:
    with ZipFile(path) as archive:
        if MANIFEST not in archive.namelist():
            raise BackupError("It is not a Checkrail backup.")
        manifest = Manifest.model_validate_json(archive.read(MANIFEST))
        if manifest.format_version > FORMAT_VERSION:
            raise BackupError("It comes from a later release of Checkrail. Use that release.")
        executor = MigrationExecutor(connection)
        tables = tables_after(manifest.migrations, executor.loader)
        refuse_if_in_use()
        if damaged := archive.testzip():
            raise BackupError(f"It is damaged, at {damaged}.")

        latest = dict(manifest.migrations)  # They are sorted, so each app's last one stays.
        executor.migrate(list(latest.items()))
        restore_files(archive)
        restore_tables(archive, tables)
        key = settings.DATA / SECRET_KEY
        key.touch(mode=0o600)
        key.write_bytes(archive.read(SECRET_KEY))
    call_command("migrate", verbosity=0, skip_checks=True)
    return manifest


def refuse_if_in_use() -> None:
    with connection.cursor() as cursor:
        for table in {"auth_user", "moderation_community"}.intersection(
            connection.introspection.table_names()
        ):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                raise BackupError(
                    "This database already holds users or communities, and was left as it is. "
                    "Restore into an empty database, or a new CHECKRAIL_DATA."
                )


def restore_files(archive: ZipFile) -> None:
    for entry in archive.namelist():
        name = entry.removeprefix(FILES)
        if name == entry:
            continue
        if default_storage.exists(name):
            # A name is never used for other content, so a file that is whole is the same file.
            if default_storage.size(name) == archive.getinfo(entry).file_size:
                continue
            default_storage.delete(name)
        with archive.open(entry) as file:
            default_storage.save(name, File(file))


@transaction.atomic
def restore_tables(archive: ZipFile, tables: list[type[Model]]) -> None:
    """In plain SQL, since saving a model would stamp new times on it. Foreign keys are checked at commit."""
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        for table in tables:
            fields = columns(table)
            name, names = quote(table._meta.db_table), ", ".join(quote(str(field.column)) for field in fields)
            insert = f"INSERT INTO {name} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"
            if table._base_manager.exists():  # A server that has started once leaves its first-admin link.
                cursor.execute(f"DELETE FROM {name}")
            with archive.open(f"{TABLES}{table._meta.label_lower}.jsonl") as file:
                rows = (
                    [
                        field.get_db_prep_save(field.to_python(row[field.attname]), connection)
                        for field in fields
                    ]
                    for row in map(json.loads, file)
                )
                while batch := list(islice(rows, ROWS_AT_ONCE)):
                    cursor.executemany(insert, batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
