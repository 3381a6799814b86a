"""The worker's rate from waiting rows to stored scores, as a share of the models' bare rate.

python -m benchmarks.scoring_worker [--comments 1500]
"""

import argparse
import os
import random
import time
from collections.abc import Callable
from itertools import pairwise
from tempfile import TemporaryDirectory

import django

from benchmarks.live_comments import SENTENCES
from ml.conversation import Comment, Thread

chance = random.Random(0)
# A shape gives each thread's length, and a comment's parent.
SHAPES: dict[str, tuple[int, Callable[[int], int]]] = {
    "threads of 5": (5, chance.randrange),
    "threads of 50": (50, chance.randrange),
    "one bushy thread": (10**9, chance.randrange),
    "one chain": (10**9, lambda number: number - 1),
}


def threads_of(shape: str, comments: int) -> list[Thread]:
    length, parent_of = SHAPES[shape]
    length = min(length, comments)

    def comment(number: int) -> Comment:
        text = " ".join(chance.sample(SENTENCES, chance.randint(1, 6)))
        parent = f"c{parent_of(number)}" if number else ""
        return Comment(id=f"c{number}", parent_id=parent, text=f"{text} Day {chance.randrange(10**6)}.")

    return [
        Thread(id=f"{shape} {number}", title="A day on the ridge", comments=[*map(comment, range(length))])
        for number in range(comments // length)
    ]


def measure(comments: int, clock: Callable[[], float]) -> None:
    from django.core.management import call_command

    from moderation.actions.threads import store_threads
    from moderation.queries.workers import waiting_comments
    from moderation.tasks.scorer import loaded_scorer
    from moderation.tasks.scoring import backlog, do_live_work

    call_command("migrate", verbosity=0)
    scorer = loaded_scorer()
    scorer.score(threads_of("threads of 5", 50))
    print(
        "| shape | bare, comments/s | worker, comments/s | share | longest slice, s |\n|---|---|---|---|---|"
    )
    for shape in SHAPES:
        threads = threads_of(shape, comments)
        began = clock()
        scorer.score(threads)
        bare = clock() - began

        store_threads(threads_of(shape, comments))  # Others, in case anything is cached.
        moments = [clock()]
        for _ in backlog():
            do_live_work()
            moments.append(clock())
            if not waiting_comments().exists():
                break
        worker = moments[-1] - moments[0]
        longest = max(after - before for before, after in pairwise(moments))
        rates = f"{comments / bare:.0f} | {comments / worker:.0f}"
        print(f"| {shape} | {rates} | {bare / worker:.0%} | {longest:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--comments", type=int, default=1500, help="of each shape")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine, with OMP_NUM_THREADS=1")
    options = parser.parse_args()
    with TemporaryDirectory() as data:
        os.environ.update(CHECKRAIL_DATA=data, DJANGO_SETTINGS_MODULE="webapp.settings")
        for name in ("CHECKRAIL_DATABASE_URL", "CHECKRAIL_REDIS_URL", "CHECKRAIL_S3_BUCKET"):
            os.environ.pop(name, None)
        django.setup()
        if options.cpu_time:
            time.monotonic = time.process_time  # The worker sizes its slices by this clock.
        measure(options.comments, time.process_time if options.cpu_time else time.perf_counter)


if __name__ == "__main__":
    main()
