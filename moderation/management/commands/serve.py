import gc
import signal
import socket
import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.core.wsgi import get_wsgi_application
from waitress import create_server

from moderation.actions.invitations import first_admin_path
from moderation.importers.limits import UPLOAD_BYTES
from moderation.management.supervisor import Supervisor

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
EVERY_INTERFACE = ("0.0.0.0", "::")


class Command(BaseCommand):
    help = "Runs the web server and the workers until Ctrl-C or SIGTERM."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free port")
        parser.add_argument("--web-only", action="store_true", help="workers run elsewhere")

    def handle(self, host: str, port: int, web_only: bool, **options: Any) -> None:
        listener = listen(host, port)
        name = "127.0.0.1" if host in EVERY_INTERFACE else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        address = settings.PUBLIC_URL or f"http://{name}:{listener.getsockname()[1]}"
        server = create_server(get_wsgi_application(), sockets=[listener], **waitress_options())

        for number in STOP_SIGNALS:
            signal.signal(number, stop)
        with nullcontext() if web_only else Supervisor():
            self.stdout.write(f"Checkrail is running at {address}/ with its data in {settings.DATA}")
            if path := first_admin_path():
                self.stdout.write(f"Create the first admin with this one-time link: {address}{path}")
            if host in EVERY_INTERFACE and not settings.PUBLIC_URL:
                self.stderr.write(
                    "Other machines are refused until CHECKRAIL_URL names the address they use."
                )
            self.stdout.flush()
            gc.freeze()  # Each full collection would otherwise stall a request to walk all the loaded code.
            server.run()


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another with --port.") from error


def waitress_options() -> dict[str, Any]:
    options: dict[str, Any] = {
        "threads": 8,
        "connection_limit": 500,
        "asyncore_use_poll": True,
        "ident": "Checkrail",
        # A little over, so that the upload page is the one to explain the limit.
        "max_request_body_size": UPLOAD_BYTES + 2**24,
    }
    if settings.TRUSTED_PROXY:
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    return options


def stop(*signal_and_frame: object) -> None:
    """waitress finishes the requests in hand on SystemExit. A second signal must not cut that short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    sys.exit(0)
