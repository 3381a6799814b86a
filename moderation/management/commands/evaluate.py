import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from ml.manifest import BundleError
from ml.training.corpus import CorpusError, read_split
lazy from ml.evaluation.report import report
lazy from ml.scorer import Scorer


class Command(BaseCommand):
    help = "Measures a bundle on a corpus, and prints every figure that its labels can support."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "corpus", type=Path, metavar="CORPUS", help="holds SET/test.jsonl, or is one such set"
        )
        parser.add_argument("--split", default="test", help="train, dev or test (the default)")
        parser.add_argument(
            "--set", action="append", default=[], metavar="NAME", help="measure only these sets"
        )
        parser.add_argument(
            "--bundle", type=Path, metavar="DIR", help="measure this model, not the shipped one"
        )
        parser.add_argument("--json", action="store_true", help="print a line of JSON for each figure")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            sets = read_split(options["corpus"], options["split"], options["set"])
            for name, figure in report(Scorer(options["bundle"]), sets):
                line = f"{name:16} {figure.measure:56} {figure.value:6.3f}   n={figure.cases}"
                self.stdout.write(json.dumps({"set": name, **figure._asdict()}) if options["json"] else line)
        except (CorpusError, BundleError, OSError) as error:
            raise CommandError(error) from error
