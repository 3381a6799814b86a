import fcntl
import os
import sys
from tempfile import TemporaryDirectory

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

WITHOUT_DATA = frozenset({"score", "train", "evaluate", "help", "--help", "-h", "--version"})
# Workers leave a shared database to the server, and a backup must be of things as they are.
NEVER_MIGRATING = frozenset({"worker", "backup", "restore"})


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command in WITHOUT_DATA or "--help" in sys.argv:
        with TemporaryDirectory(prefix="checkrail-") as nowhere:
            os.environ["CHECKRAIL_DATA"] = nowhere
            execute_from_command_line(sys.argv)
        return

    try:
        django.setup()
        if get_commands().get(command) == "moderation" and command not in NEVER_MIGRATING:
            migrate()
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Checkrail cannot start: {error}")
    except OperationalError as error:
        sys.exit(f"Checkrail cannot use its database: {error}")
    execute_from_command_line(sys.argv)


def migrate() -> None:
    with (settings.DATA / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
            raise ImproperlyConfigured("a later release has upgraded this database. Run that release.")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Preparing the database.", file=sys.stderr)
            call_command("migrate", verbosity=0, skip_checks=True)
