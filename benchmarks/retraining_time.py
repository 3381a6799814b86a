"""Seconds from pressing "Train a candidate" to its comparison, on labelled threads that have been scored.

python -m benchmarks.retraining_time THREADS.jsonl.gz [--labels 1000]
"""

import argparse
import random
import resource
import time
from pathlib import Path

from benchmarks.site import new_site
lazy from ml.training.corpus import read_threads
lazy from moderation.actions.communities import ensure_community
lazy from moderation.actions.retraining import start_retraining
lazy from moderation.actions.threads import store_threads
lazy from moderation.queries.scoring_plan import plan
lazy from moderation.queries.workers import waiting_comments
lazy from moderation.tasks.retraining import retrain
lazy from moderation.tasks.scorer import loaded_scorer
lazy from moderation.tasks.slices import score_slice, slices

# Moderators label a few comments in each of many threads.
LABELS_PER_THREAD = 4


def measure(path: Path, labels: int) -> None:
    chance, threads, left = random.Random(0), [], labels
    for thread in sorted(read_threads(path), key=lambda _: chance.random()):
        if not left:
            break
        labelled = [comment for comment in thread.comments if comment.labels]
        chance.shuffle(labelled)
        kept = min(LABELS_PER_THREAD, left, len(labelled))
        for comment in labelled[kept:]:
            comment.labels = None
        left -= kept
        threads.append(thread)
    community = ensure_community("benchmark")
    store_threads(threads, community=community)
    for steps in slices(
        step for thread in plan(waiting_comments(), loaded_scorer().version, 10**6) for step in thread
    ):
        score_slice(steps)

    wall, cpu = time.perf_counter(), time.process_time()
    version = start_retraining(None, community)
    retrain(version.pk)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    version.refresh_from_db()
    if version.error:
        raise SystemExit(version.error)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{labels - left} labelled comments in {len(threads)} threads, with the threads' own labels:")
    print(f"{wall:.1f} s ({cpu:.1f} s of CPU), {peak} MB at most, a file of {version.file.size // 1024} KB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("threads", type=Path)
    parser.add_argument("--labels", type=int, default=1000)
    options = parser.parse_args()
    with new_site():
        measure(options.threads, options.labels)


if __name__ == "__main__":
    main()
