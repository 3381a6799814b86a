"""The models' rate on each shape of input at two sizes, and the share of it that the worker delivers.

python -m benchmarks.shapes CORPUS

The worker's time runs from storing the threads to their stored scores, explanations aside.
"""

import argparse
import os
import random
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from benchmarks.site import new_site, peak_megabytes
from ml.conversation import Comment, Thread
from ml.training.corpus import Set, read_split
lazy from moderation.actions.threads import store_threads
lazy from moderation.queries.workers import waiting_comments
lazy from moderation.tasks.scorer import loaded_scorer
lazy from moderation.tasks.scoring import backlog, do_live_work

Make = Callable[[int], list[Thread]]


def shapes(threads: Set, indic: Set, photos: Set) -> dict[str, tuple[int, Make]]:
    """Each with its usual number of comments. No text is used twice, so nothing is remembered."""
    rng = random.Random(0)

    def shuffled(source: Set) -> list[str]:
        texts = sorted({comment.text for thread in source.threads for comment in thread.comments})
        return rng.sample(texts, len(texts))

    english = shuffled(threads)
    ordinary, spare = iter(english[::2]), english[1::2]
    chat = (text for text in spare if len(text) < 40)
    paragraphs = (text for text in spare if len(text) > 200)
    essays = ("\n\n".join(islice(paragraphs, 8)) for _ in spare)
    scripts = (text for text in shuffled(indic) if not text.isascii())
    by_photo = iter({thread.images[0]: thread for thread in photos.threads}.values())

    def comments(texts: Iterator[str], count: int) -> list[Comment]:
        return [
            Comment(id=f"c{at}", parent_id=f"c{rng.randrange(at)}" if at else "", text=text)
            for at, text in enumerate(islice(texts, count))
        ]

    def threads_of(texts: Iterator[str], size: int | None, flat: bool = False) -> Make:
        return lambda count: [
            Thread(title=next(chat), flat=flat, comments=comments(texts, size or count))
            for _ in range(count // (size or count))
        ]

    def image_posts(count: int) -> list[Thread]:
        posts = islice(by_photo, count // 10)
        return [Thread(title=one.title, images=one.images, comments=comments(ordinary, 10)) for one in posts]

    return {
        "threads of 20": (100, threads_of(ordinary, 20)),
        "one huge thread": (100, threads_of(ordinary, None)),
        "threads of 2": (60, threads_of(ordinary, 2)),
        "chat lines": (100, threads_of(chat, 50, flat=True)),
        "essays of 600 words": (10, threads_of(essays, 5)),
        "Indic scripts": (60, threads_of(scripts, 20)),
        "an image and 10 comments": (20, image_posts),
    }


def measure(threads: Set, indic: Set, photos: Set) -> None:
    def bare(batch: list[Thread]) -> None:
        list(loaded_scorer().stream(batch, photos.open_image))

    def worker(batch: list[Thread]) -> None:
        store_threads(batch, open_image=photos.open_image)
        for _ in backlog():
            do_live_work()
            if not waiting_comments().exists():
                return

    def timed(work: Callable[[list[Thread]], None], batch: list[Thread]) -> tuple[float, float, float]:
        """Comments a second, characters a second, and the peak of memory."""
        Path("/proc/self/clear_refs").write_text("5")
        began = time.perf_counter()
        work(batch)
        seconds, texts = time.perf_counter() - began, [each.text for one in batch for each in one.comments]
        return len(texts) / seconds, sum(map(len, texts)) / seconds, peak_megabytes(os.getpid())

    every = shapes(threads, indic, photos)
    for count, make in every.values():
        bare(make(count)[:1])  # loads every encoder
    print("| shape | comments | a second | at ten times | peak MB, both | worker |\n|---|" + "--:|" * 5)
    for name, (count, make) in every.items():
        small, large = timed(bare, make(count)), timed(bare, make(10 * count))
        share = timed(worker, make(10 * count))[1] / large[1]
        cells = f"{small[0]:.0f} | {large[0]:.0f} | {small[2]:,.0f}, {large[2]:,.0f} | {share:.0%}"
        print(f"| {name} | {count} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    sets = {
        each.name: each
        for each in read_split(parser.parse_args().corpus, "train", ["threads", "comma", "photos"])
    }
    with new_site():
        measure(sets["threads"], sets["comma"], sets["photos"])


if __name__ == "__main__":
    main()
