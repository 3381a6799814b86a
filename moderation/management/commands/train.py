from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from ml.manifest import BundleError
from ml.training.corpus import CorpusError
lazy from ml.training.pipeline import train


class Command(BaseCommand):
    help = "Trains all three models on a corpus. Run it again after a stop, and it carries on."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "corpus", type=Path, metavar="CORPUS", help="holds SET/train.jsonl and SET/dev.jsonl"
        )
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where the bundle goes")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument(
            "--licence", default="CC-BY-NC-SA-4.0", help="the weights' terms, for the manifest"
        )
        parser.add_argument(
            "--work", type=Path, metavar="DIR", help="for checkpoints (default: your cache folder)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            options["out"].mkdir(parents=True, exist_ok=True)  # better to fail now than after an hour
            manifest = train(*(options[name] for name in ("corpus", "out", "seed", "licence", "work")))
        except (CorpusError, BundleError, OSError) as error:
            raise CommandError(error) from error
        self.stdout.write(
            f"Model {manifest.version} is in {options['out']}. To use it, set CHECKRAIL_BUNDLE to that."
        )
