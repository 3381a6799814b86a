from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from moderation.actions.communities import ensure_community
from moderation.actions.tokens import create_token
from moderation.models import Role


class Command(BaseCommand):
    help = "Print a new API token, to send as 'Authorization: Bearer ...'. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what the token is for; its decisions carry this name")
        parser.add_argument(
            "--role", required=True, type=str.lower, choices=[role.lower() for role in Role.names]
        )
        parser.add_argument(
            "--community",
            action="append",
            default=[],
            metavar="NAME",
            help="created if new; repeat for several. Without it, an admin token is site-wide",
        )

    def handle(self, *args: Any, name: str, role: str, community: list[str], **options: Any) -> None:
        try:
            with transaction.atomic():
                communities = {ensure_community(each) for each in community}
                secret = create_token(None, name, Role[role.upper()], list(communities))
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        reach = ", ".join(sorted(each.name for each in communities)) or "every community"
        self.stderr.write(f"Made the {role} token “{name}” for {reach}. It cannot be shown again.", str)
        self.stdout.write(secret)
