"""Times the review pages on a large database of made-up comments and scores.

python -m benchmarks.pages [--comments 1000000] [--keep FOLDER]
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from statistics import median

import django

Requests = dict[str, tuple[str, dict[str, object] | None]]


def time_requests(requests: Requests, runs: int) -> None:
    """Each is a path and, for a POST, its body."""
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(username="benchmark"))
    print(f"| {connection.vendor}, median of {runs} | wall ms | CPU ms | queries |\n|---|--:|--:|--:|")
    for name, (path, body) in requests.items():
        samples = []
        for _ in range(runs + 1):
            with CaptureQueriesContext(connection) as queries:
                wall, cpu = time.perf_counter(), time.process_time()
                reply = client.post(path, body) if body else client.get(path)
                samples.append((time.perf_counter() - wall, time.process_time() - cpu))
            if reply.status_code != 200:
                raise SystemExit(f"{path} answered {reply.status_code}.")
        wall, cpu = (1000 * median(column) for column in zip(*samples[1:], strict=True))
        print(f"| {name} | {wall:.0f} | {cpu:.0f} | {len(queries)} |", flush=True)


def measure(runs: int) -> None:
    from benchmarks.large_database import RARE_WORD
    from moderation.models import CaseItem, Community, Thread

    wide, deep = (Thread.objects.get(external_id=name) for name in ("wide", "deep"))
    item = CaseItem.objects.filter(state="waiting").select_related("comment").latest("pk")
    deepest = deep.comments.latest("position").pk
    preview = {"comment": item.pk}
    requests: Requests = {
        "queue, opening on a case of 10,000": ("/", None),
        "queue, smallest community": (f"/?community={Community.objects.latest('pk').pk}", None),
        "queue, filters that match nothing": ("/?reason=spam&harm=3&target=caste", None),
        "queue, one author": (f"/?author={item.comment.author}", None),
        "queue, removed": ("/?state=removed", None),
        "queue, removed, no match": ("/?state=removed&reason=spam&harm=3", None),
        "search the queue, rare word": (f"/?q={RARE_WORD}", None),
        "search the queue, commonest word": ("/?q=w1", None),
        "search all comments, rare word": (f"/?state=all&q={RARE_WORD}", None),
        "search all comments, commonest word": ("/?state=all&q=w1", None),
        "news": (f"/queue/news/?since={time.time_ns() // 1000}", None),
        "next case": (f"/threads/{item.case_id}/case/", None),
        "a comment's details": (f"/comments/{item.pk}/details/", None),
        "preview, one author": ("/decisions/preview/", preview | {"kind": "author"}),
        "preview, 500 near-identical": ("/decisions/preview/", preview | {"kind": "similar"}),
        "list of threads": ("/threads/", None),
        "thread": (f"/threads/{item.case_id}/", None),
        "thread of 10,000": (f"/threads/{wide.pk}/", None),
        "case of 10,000": (f"/threads/{wide.pk}/case/", None),
        "thread 500 deep": (f"/threads/{deep.pk}/?comment={deepest}", None),
    }
    time_requests(requests, runs)


def main(measure: Callable[[int], None] = measure) -> None:
    parser = argparse.ArgumentParser(
        description="Set CHECKRAIL_DATABASE_URL to an empty PostgreSQL database to use it."
    )
    parser.add_argument("--comments", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--keep", metavar="FOLDER", help="a data folder to fill once and use again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CHECKRAIL_DATA"] = options.keep or scratch
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
        django.setup()
        from django.core.management import call_command

        from benchmarks.large_database import fill

        call_command("migrate", verbosity=0)
        fill(options.comments)
        measure(options.runs)


if __name__ == "__main__":
    main()
