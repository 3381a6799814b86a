"""The process's one copy of the models."""

import gc
import logging
import threading
import time
from functools import cache

from ml.manifest import BundleError
from moderation.tasks.heartbeat import pulse
lazy from ml.encoders.sources import SOURCES
lazy from ml.scorer import Scorer

log = logging.getLogger(__name__)

RETRY_SECONDS = 30
loading = threading.Lock()


def loaded_scorer() -> Scorer:
    with loading:
        return load_scorer()


@cache
def load_scorer() -> Scorer:
    scorer = Scorer()
    gc.freeze()  # Each full collection would otherwise walk all of torch.
    return scorer


def wait_for_models() -> None:
    """The dashboard shows each holdup, so nobody wonders why comments are waiting."""
    while True:
        try:
            pulse.holdup = "Downloading the models (1.4 GB, once only). Scoring starts when they are here."
            for source in SOURCES.values():
                source.folder()
            pulse.holdup = "Loading the models. Scoring starts in a moment."
            log.info("Models %s are loaded.", loaded_scorer().version)
            pulse.holdup = ""
            return
        except BundleError as error:
            pulse.holdup = "The models cannot be loaded. The server's log says why."
            log.error("%s Trying again in %d seconds.", error, RETRY_SECONDS)
            time.sleep(RETRY_SECONDS)
