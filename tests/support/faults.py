"""Settings for real processes under test: the product's own, with places where a fault can strike.

While the data folder has a file `hold-NAME`, the first worker to pass that place takes the file, writes
its process id to `held-NAME` and waits until that is gone, so that a test can strike in mid-work.
"""

import os
import signal
import sys
import time
from contextlib import suppress

from celery.signals import worker_ready

from tests.support.poisons import KILLS, RAISES
from webapp.settings import *  # noqa: F403
from webapp.settings import DATA

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def hold(name):
    with suppress(FileNotFoundError):
        (DATA / f"hold-{name}").unlink()
        held = DATA / f"held-{name}"
        held.write_text(str(os.getpid()))
        while held.exists():
            time.sleep(0.1)


def holding_after(name, function):
    def held(*arguments, **options):
        result = function(*arguments, **options)
        hold(name)
        return result

    return held


def poisoned(run_models):
    def run(parts, model):
        texts = [comment.text for part in parts for comment in part.comments]
        if KILLS in texts:
            os.kill(os.getpid(), signal.SIGKILL)
        if RAISES in texts:
            raise ValueError(RAISES)
        return run_models(parts, model)

    return run


@worker_ready.connect
def prepare_faults(**details):
    threads, slices, retraining = (
        sys.modules[f"moderation.{name}"] for name in ("actions.threads", "tasks.slices", "tasks.retraining")
    )
    slices.run_models = holding_after("scoring", poisoned(slices.run_models))
    threads.BATCH = 20
    threads.tally = holding_after("importing", threads.tally)
    retraining.Progress.report = holding_after("retraining", retraining.Progress.report)
