"""Speed and memory of `checkrail import_threads`, into a new SQLite database."""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in "aeiou" for c in ("n", "rk", "lly", "sh", "ting")]
COMMENTS_A_THREAD = 20


def comments(count: int) -> Iterator[dict[str, Any]]:
    """As in a Reddit dump, about 2,000 threads are alive at any moment, and their comments interleave."""
    rng = random.Random(0)
    latest: dict[int, int] = {}
    for number in range(count):
        thread = number // COMMENTS_A_THREAD + rng.randrange(min(2000, count // 100 + 1))
        parent = f"t1_c{latest[thread]}" if thread in latest and rng.random() < 0.6 else f"t3_p{thread}"
        latest[thread] = number
        yield {
            "id": f"c{number}",
            "link_id": f"t3_p{thread}",
            "parent_id": parent,
            "subreddit": f"community{thread % 20}",
            "author": f"user{rng.randrange(50_000)}",
            "created_utc": 1_767_225_600 + number,
            "score": rng.randrange(100),
            "body": " ".join(rng.choices(WORDS, k=rng.randrange(5, 60))),
        }


def write_dump(path: Path, count: int) -> None:
    with path.open("w") as file:
        file.writelines(json.dumps(comment) + "\n" for comment in comments(count))


def write_table(path: Path, count: int) -> None:
    """The hardest case: one thread, and no ids."""
    with path.open("w", newline="") as file:
        table = csv.DictWriter(file, ["author", "created_utc", "body"], extrasaction="ignore")
        table.writeheader()
        table.writerows(comments(count))


def measure(title: str, path: Path, data: Path) -> None:
    command = [str(Path(sys.executable).with_name("checkrail")), "import_threads", str(path), "--json"]
    began = time.monotonic()
    with subprocess.Popen(
        command, env=os.environ | {"CHECKRAIL_DATA": str(data)}, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout
        count = json.load(child.stdout)["comments"]
        usage = os.wait4(child.pid, 0)[2]
    seconds, processor = time.monotonic() - began, usage.ru_utime + usage.ru_stime
    if title:
        rates = f"{count / seconds:,.0f} | {count / processor:,.0f}"
        print(f"| {title} | {count:,} | {rates} | {usage.ru_maxrss / 1024:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--comments", type=int, default=200_000)
    count = parser.parse_args().comments
    print("| file | comments | a second | a CPU second | peak memory |\n|---|---|---|---|---|")
    for name, write in [("Reddit dump", write_dump), ("CSV, one thread, no ids", write_table)]:
        with TemporaryDirectory() as scratch:
            path, data = Path(scratch) / "export", Path(scratch) / "data"
            write(path, 1)
            measure("", path, data)  # makes the database
            write(path, count)
            measure(name, path, data)
            measure(f"{name}, again", path, data)


if __name__ == "__main__":
    main()
