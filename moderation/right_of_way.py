"""An import takes minutes and scoring it takes hours, so the backlog leaves the processor to the import."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.conf import settings

from moderation.wake import wake_scoring


def lock_file() -> IO[str]:
    """A lock on a file ends with its process, however that ends."""
    return (settings.DATA / "import.lock").open("a")


@contextmanager
def importing() -> Iterator[None]:
    with lock_file() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield
    wake_scoring()


def is_importing() -> bool:
    with lock_file() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
