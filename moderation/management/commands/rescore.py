from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from moderation.actions.scoring import rescore, retry_failures
from moderation.models import Community, ScoringFailure


class Command(BaseCommand):
    help = "Has the workers score every open case again. Decided comments keep their scores."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--failed", action="store_true", help="only the comments that could not be scored"
        )

    def handle(self, failed: bool, **options: Any) -> None:
        if failed:
            self.stdout.write(f"Comments waiting again: {retry_failures(ScoringFailure.objects.all()):,}")
            return
        for community in Community.objects.all():
            rescore(community)
        self.stdout.write("The workers will score the open cases again.")
