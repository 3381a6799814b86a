"""Every figure of docs/performance.md. It needs Linux, Chromium, PostgreSQL and an idle machine.

python -m benchmarks CORPUS [NAME ...]
"""

import argparse
import subprocess
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("only", nargs="*", metavar="NAME", help="such as scoring or pages")
    options = parser.parse_args()
    threads = next(options.corpus.glob("threads/test.jsonl*"))
    runs = [
        ["scoring", threads],
        ["shapes", options.corpus],
        ["starting"],
        ["live_comments"],
        ["retraining_time", threads],
        ["importing"],
        ["pages"],
        ["pages", "--postgresql"],
    ]
    for name, *arguments in runs:
        if not options.only or name in options.only:
            print(f"\n## {name}\n", flush=True)
            subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)


if __name__ == "__main__":
    main()
