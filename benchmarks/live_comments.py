"""From posting a comment to reading its score, through a real `checkrail serve` and its models.

python -m benchmarks.live_comments [--comments 60] [--thread 300] [--bulk 10000]
"""

import argparse
import json
import random
import subprocess
import time
from typing import Any

from benchmarks.site import CHECKRAIL, Site, median_and_p95, new_site, serving

SENTENCES = [
    "We took the north trail and reached the top a little before noon.",
    "Does anyone know whether the hut is open in October?",
    "I disagree, since the map shows a second bridge further down.",
    "That is a lovely photo, and the light makes it.",
    "Bring more water than you think you need.",
    "The bus only runs on weekdays now, which nobody had told us.",
    "You clearly have no idea what you are talking about.",
]
chance = random.Random(0)


def comment(number: int) -> dict[str, str]:
    parent = f"c{chance.randrange(number)}" if number and chance.random() < 0.7 else ""
    text = " ".join(chance.sample(SENTENCES, chance.randint(1, 4)))
    return {"id": f"c{number}", "parent_id": parent, "text": f"{text} Day {chance.randrange(10**6)}."}


def thread(name: str, length: int) -> dict[str, Any]:
    return {"id": name, "title": "A day on the ridge", "comments": [comment(each) for each in range(length)]}


def measure(title: str, site: Site, thread_url: str, numbers: range) -> None:
    seconds = []
    for number in numbers:
        # Uneven gaps, so that comments arrive at every point of the worker's other work.
        time.sleep(chance.uniform(0, 0.4))
        began = time.perf_counter()
        site.post_until_scored(thread_url + "comments/", comment(number))
        seconds.append(time.perf_counter() - began)
    print(f"| {title} | {median_and_p95(seconds)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--comments", type=int, default=40, help="to time in each of the two runs")
    parser.add_argument("--thread", type=int, default=300, help="comments in the thread beforehand")
    parser.add_argument("--bulk", type=int, default=10_000, help="comments in the import")
    options = parser.parse_args()
    with new_site() as folder:
        archive = folder / "archive.json"
        archive.write_text(json.dumps([thread(f"old{each}", 50) for each in range(options.bulk // 50)]))
        with serving() as site:
            threads = f"{site.url}/api/v1/threads/"
            url = site.post_until_scored(threads, thread("live", options.thread), 1)["api_url"]
            numbers = range(options.thread, options.thread + 2 * options.comments)
            print(f"| ms, of {options.comments} | median | 95th percentile |\n|---|--:|--:|")
            measure("no other work", site, url, numbers[: options.comments])

            subprocess.run([CHECKRAIL, "import_threads", archive], check=True, capture_output=True)
            measure(f"while an import of {options.bulk:,} is scored", site, url, numbers[options.comments :])
            imported = site.api(f"{threads}?limit=500")["results"]
            if all(site.api(each["api_url"])["status"] == "scored" for each in imported):
                raise SystemExit("The import was scored before the last comment. Raise --bulk.")


if __name__ == "__main__":
    main()
