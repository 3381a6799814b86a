"""The worker processes of `checkrail serve`."""

import logging
import subprocess
import sys
import threading
import time
from contextlib import suppress

from django.db import Error as DatabaseError
from django.db import connection

from moderation.actions.workers import forget_worker
from moderation.tasks.heartbeat import process_name

log = logging.getLogger(__name__)

# Apart, so that a live comment never waits for an import, nor a webhook for a training run.
WORKERS = (("interactive", "bulk"), ("imports", "training"), ("errands",))
GRACE_SECONDS = 5
SECONDS_BETWEEN_STARTS = 5


class Supervisor:
    """Starts each worker, starts it again if it dies, and stops them all on leaving."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.keepers = [threading.Thread(target=self.keep, args=[queues]) for queues in WORKERS]

    def __enter__(self) -> None:
        for keeper in self.keepers:
            keeper.start()

    def __exit__(self, *error: object) -> None:
        self.stopping.set()
        for keeper in self.keepers:
            keeper.join()

    def keep(self, queues: tuple[str, ...]) -> None:
        pause = 0.0
        while not self.stopping.wait(pause):
            began = time.monotonic()
            status = self.run(queues)
            pause = max(began + SECONDS_BETWEEN_STARTS - time.monotonic(), 0)
            if not self.stopping.is_set():
                log.error(
                    "The worker for %s ended with status %d. Restarting it.", " and ".join(queues), status
                )

    def run(self, queues: tuple[str, ...]) -> int:
        # -P keeps a stray ml/ in the working folder from being imported.
        command = [sys.executable, "-P", "-m", "webapp", "worker", "--supervised", *queues]
        # In a session of its own, Ctrl-C reaches it only through us.
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as process:
            while process.poll() is None and not self.stopping.wait(0.2):
                pass
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(GRACE_SECONDS)
            process.kill()  # Whatever it had in hand is still in the database.
        with suppress(DatabaseError):
            forget_worker(process_name(process.pid))
        connection.close()
        return process.returncode
