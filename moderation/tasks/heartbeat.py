"""Tells the database that this worker process is alive, and what it is doing."""

import logging
import math
import os
import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.conf import settings
from django.db import close_old_connections

from moderation.actions.workers import forget_silent_workers, report_alive

log = logging.getLogger(__name__)

# A restarted container has the same host name and process id, and must not inherit its old claims.
LIFE = secrets.token_hex(3)
LONGEST_STEP_SECONDS = 600


@dataclass
class Pulse:
    """What this process is up to."""

    queues: list[str] = field(default_factory=list)
    holdup: str = ""
    busy: bool = False
    scored: int = 0
    step_began: float | None = None
    live_at: float = -math.inf
    gave_way_at: float = -math.inf
    newest_next: bool = False


pulse = Pulse()


def process_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}:"


def worker_name() -> str:
    return process_name(os.getpid()) + LIFE


def beat() -> None:
    report_alive(
        worker_name(), queues=pulse.queues, holdup=pulse.holdup, busy=pulse.busy, scored=pulse.scored
    )


@contextmanager
def watched() -> Iterator[None]:
    """Nothing can interrupt a hung model, so `end_if_hung` ends the process and its work counts a death."""
    pulse.step_began = time.monotonic()
    try:
        yield
    finally:
        pulse.step_began = None


def end_if_hung() -> None:
    if (began := pulse.step_began) and time.monotonic() - began > LONGEST_STEP_SECONDS:
        log.error("The models have not answered for %d seconds. Ending this worker.", LONGEST_STEP_SECONDS)
        os._exit(1)


def keep_doing(chore: Callable[[], None], seconds: float) -> None:
    def loop() -> None:
        while True:
            try:
                close_old_connections()
                chore()
            except Exception as error:
                log.warning("%s failed (%s), and will be tried again.", chore.__name__, type(error).__name__)
            time.sleep(seconds)

    threading.Thread(target=loop, name=chore.__name__, daemon=True).start()


def start_beating() -> None:
    beat()  # before any claim, which would otherwise look abandoned
    keep_doing(beat, settings.SWEEP_SECONDS / 2)
    keep_doing(end_if_hung, settings.SWEEP_SECONDS)


def wake_overdue() -> None:
    forget_silent_workers()
