"""A backup is a ZIP: `backup.json`, a JSON Lines file for each table, and every stored file.

It records the migrations that its tables had reached. Restoring builds those very tables and then
migrates them, so a backup opens in any later release, on either database.
"""

from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model
from pydantic import BaseModel

FORMAT_VERSION = 1
MANIFEST = "backup.json"
SECRET_KEY = "secret-key"
TABLES = "tables/"
FILES = "files/"

# Django makes the first two afresh, and the rest only describe what was running.
LEFT_OUT = frozenset(
    {
        "contenttypes.contenttype",
        "auth.permission",
        "auth.group_permissions",
        "auth.user_user_permissions",
        "sessions.session",
        "moderation.worker",
    }
)


class BackupError(Exception):
    pass


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    migrations: list[tuple[str, str]]
    rows: dict[str, int] = {}
    files: int = 0


def tables_after(migrations: list[tuple[str, str]], loader: MigrationLoader) -> list[type[Model]]:
    if set(migrations) - loader.graph.nodes.keys():
        raise BackupError("It comes from a later release of Checkrail. Use that release.")
    models = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return [
        model
        for model in models
        if model._meta.managed and not model._meta.proxy and model._meta.label_lower not in LEFT_OUT
    ]


def columns(table: type[Model]) -> list[Field]:
    return [field for field in table._meta.concrete_fields if not field.generated]
