"""Seconds from a second `checkrail serve` to its first page and its first score, and its memory.

python -m benchmarks.starting
"""

import base64
import time
from importlib.resources import files

from benchmarks.site import new_site, peak_megabytes, serving

TEXTS = ["Which trail did you take?", "Get lost, you idiot.", "यह तस्वीर बहुत सुंदर है"]


def main() -> None:
    photo = base64.b64encode(files("sklearn.datasets.images").joinpath("china.jpg").read_bytes()).decode()
    thread = {"title": "A day out", "comments": [{"text": text} for text in TEXTS]}
    with new_site():
        began = time.perf_counter()
        with serving() as site:
            site.page("/login/")
            print(f"First page: {time.perf_counter() - began:.1f} s")
            site.post_until_scored(f"{site.url}/api/v1/threads/", thread, 0.2)
            print(f"First score: {time.perf_counter() - began:.1f} s")
            illustrated = thread | {"id": "photo", "images": [f"data:image/jpeg;base64,{photo}"]}
            site.post_until_scored(f"{site.url}/api/v1/threads/", illustrated, 0.2)
            workers = ", ".join(f"{size:.0f}" for size in sorted(map(peak_megabytes, site.worker_pids())))
            print(f"Most memory, after an image: web {peak_megabytes(site.pid):.0f} MB, workers {workers} MB")


if __name__ == "__main__":
    main()
