from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from ml.manifest import BundleError
from moderation.importers import Reading, Unreadable, read_files
lazy from ml.explain import add_explanations
lazy from ml.scorer import Scorer


class Command(BaseCommand):
    help = "Prints one line of scores for each thread in any file that imports. Needs no database or worker."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--explain", action="store_true", help="add the words behind each flag")
        parser.add_argument("--bundle", type=Path, metavar="DIR", help="use this model, not the shipped one")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with read_files(options["files"]) as reading:
                self.score(reading, options["bundle"], options["explain"])
                for problem in reading.findings.problems:
                    self.stderr.write(str(problem))
        except (Unreadable, BundleError) as error:
            raise CommandError(error) from error

    def score(self, reading: Reading, bundle: Path | None, explain: bool) -> None:
        scorer = Scorer(bundle)
        with tqdm(desc="Scoring", unit=" comments", disable=None, leave=False) as progress:
            for thread, scores in scorer.stream(reading.threads(), reading.open_image):
                if explain:
                    add_explanations(scorer, thread, scores, reading.open_image)
                self.stdout.write(scores.model_dump_json())
                progress.update(len(scores.comments))
