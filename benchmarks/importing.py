"""Speed and memory of `checkrail import_threads`, into a new SQLite database.

python -m benchmarks.importing [--comments 1000000]

The dump goes into a running site, whose worker starts to score it while someone reloads the queue.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.site import CHECKRAIL, Site, median_and_p95, new_site, serving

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


def measure(title: str, path: Path, data: Path, site: Site | None = None) -> None:
    began, waits = time.monotonic(), []
    command = [CHECKRAIL, "import_threads", path, "--json"]
    env = os.environ | {"CHECKRAIL_DATA": str(data)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env, start_new_session=True) as child:
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            time.sleep(0.25)
            if site:
                asked = time.monotonic()
                site.page("/")
                waits.append(time.monotonic() - asked)
        assert child.stdout
        count = json.load(child.stdout)["comments"]
    cells = f"{count:,} | {count / (time.monotonic() - began):,.0f} | {ended[2].ru_maxrss / 1024:.0f}"
    print(f"| {title} | {cells} | {median_and_p95(waits) if waits else '|'} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--comments", type=int, default=1_000_000)
    count = parser.parse_args().comments
    print("| file | comments | a second | peak MB | queue: median, ms | 95th |\n|---|" + "--:|" * 5)
    with new_site() as folder:
        write_table(table := folder / "table", count // 5)
        measure("CSV, one thread, no ids", table, folder / "another site")
        measure("the same again", table, folder / "another site")
        write_dump(dump := folder / "dump", count)
        with serving() as site:
            site.sign_in("benchmark")
            measure("Reddit dump, into a running site", dump, folder, site)


if __name__ == "__main__":
    main()
