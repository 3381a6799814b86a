import os
import socket
import sys
import threading
import warnings
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from celery import current_app
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import Error as DatabaseError

from moderation.actions.scoring import rescore_after_upgrade
from moderation.actions.workers import forget_worker
from moderation.queries.workers import QUEUES, SCORING_QUEUES, living_workers
from moderation.tasks import heartbeat
from moderation.tasks.scorer import loaded_scorer, wait_for_models
from moderation.tasks.sweep import sweep
from moderation.wake import wake_scoring


class Command(BaseCommand):
    help = "Runs one Celery worker. The one that serves `errands` is also the scheduler."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queues", nargs="+", choices=QUEUES, metavar="QUEUE", help=", ".join(QUEUES))
        parser.add_argument("--supervised", action="store_true", help="end when standard input closes")
        parser.add_argument("--check", action="store_true", help="only ask whether one is alive on this host")

    def handle(self, queues: list[str], supervised: bool, check: bool, **options: Any) -> None:
        if check:
            here = living_workers().filter(name__startswith=f"{socket.gethostname()}:")
            if not any(set(queues) <= set(worker.queues) for worker in here):
                raise CommandError(f"No worker for {' and '.join(queues)} is alive on this host.")
            return
        if supervised:
            threading.Thread(target=end_with_supervisor, daemon=True).start()
        scores = bool(SCORING_QUEUES.intersection(queues))
        heartbeat.pulse.queues = queues
        heartbeat.pulse.holdup = "The scoring worker is starting." if scores else ""
        heartbeat.start_beating()
        if scores:
            wait_for_models()
            rescore_after_upgrade(loaded_scorer().version)
            wake_scoring()
            # No fork, which CUDA does not survive, and one task at a time, which the models expect.
            pool = ["--pool=solo", "--concurrency=1", "--prefetch-multiplier=1"]
        else:
            # Celery's polling loop stalls for two seconds whenever a thread pool's prefetch is full.
            pool = ["--pool=threads", "--concurrency=4", "--prefetch-multiplier=0"]
        if "errands" in queues:
            heartbeat.keep_doing(sweep, settings.SWEEP_SECONDS)

        # Celery warns root because of pickle, which these workers do not accept.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        try:
            current_app.worker_main(["--quiet", "worker", f"--queues={','.join(queues)}", *pool, *alone])
        finally:
            with suppress(DatabaseError):
                forget_worker(heartbeat.worker_name())


def end_with_supervisor() -> None:
    """The pipe closes however the supervisor ends, kill -9 included."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
