"""Pages and the API over HTTP, on a large database of made-up comments and scores.

python -m benchmarks.pages [--comments 1000000] [--postgresql] [--keep FOLDER]
"""

import argparse
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import repeat
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.site import Site, median_and_p95, new_site, peak_megabytes, serving
from tests.support.servers import Postgres
lazy from benchmarks.large_database import RARE_WORD, fill
lazy from moderation.models import CaseItem, Comment, Community, Thread
lazy from moderation.queries.decisions import stamp

RUNS = 21  # the first warms up
READING_SECONDS = 0.5
# From the key's event to the frame after the next case is in the page.
TIME_NEXT_CASE = """() => {
  window.timed = new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
    const drawn = () => setTimeout(() => done(performance.now() - timeStamp));
    new MutationObserver(() => requestAnimationFrame(drawn)).observe(desk, { childList: true });
  }, { once: true, capture: true }));
}"""

Forms = Iterator[dict[str, Any] | None]


def addresses() -> dict[str, str]:
    wide, deep = (Thread.objects.get(external_id=name) for name in ("wide", "deep"))
    large, small = (Community.objects.get(name=name).pk for name in ("large", "small"))
    item = CaseItem.objects.filter(state="waiting").select_related("comment").latest("pk")
    return {
        "queue": f"/?community={small}",
        "queue, opening on a case of 10,000": "/",
        "queue, filters that match nothing": "/?reason=spam&harm=3&target=caste",
        "queue, one author": f"/?author={item.comment.author}",
        "queue, removed": "/?state=removed",
        "search the queue, rare word": f"/?q={RARE_WORD}",
        "search the queue, commonest word": "/?q=w1",
        "search all comments, rare word": f"/?state=all&q={RARE_WORD}",
        "search all comments, commonest word": "/?state=all&q=w1",
        "a case": f"/threads/{item.case_id}/case/",
        "list of threads": "/threads/",
        "thread": f"/threads/{item.case_id}/",
        "thread of 10,000": f"/threads/{wide.pk}/",
        "thread 500 deep": f"/threads/{deep.pk}/?comment={deep.comments.latest('position').pk}",
        "overview": "/overview/",
        "watch list": "/watch/",
        "collaborative list": "/collaborative/?period=all",
        "busiest author": f"/author/?community={large}&name=author0",
        "the same, where they seldom write": f"/author/?community={small}&name=author0",
        "audit log, search with no match": "/audit/?q=nothing+matches",
        "threshold preview": f"/communities/{large}/thresholds/preview/?name=toxic&percent=100",
        "API threads": "/api/v1/threads/",
        "API thread": f"/api/v1/threads/{item.case_id}/",
        "API thread, 2,000 comments": f"/api/v1/threads/{wide.pk}/",
        "API comments": f"/api/v1/threads/{wide.pk}/comments/",
        "API queue": "/api/v1/queue/",
        "API queue, filters that match nothing": "/api/v1/queue/?reason=spam&harm=3&target=caste",
        "API decisions": "/api/v1/decisions/",
    }


def requests() -> Iterator[tuple[str, str, Forms]]:
    yield from ((name, path, repeat(None)) for name, path in addresses().items())
    *waiting, last = Comment.objects.filter(item__state="waiting").order_by("-pk")[: RUNS + 1]
    for kind, name in (("author", "one author"), ("similar", "500 near-identical")):
        yield f"bulk preview, {name}", "/decisions/preview/", repeat({"comment": last.pk, "kind": kind})
    decisions = ({"comment": f"{one.pk}:{stamp(one, None)}", "decision": "keep"} for one in waiting)
    yield "a decision", "/decisions/", decisions


def request_seconds(site: Site, path: str, forms: Forms) -> Iterator[float]:
    for _ in range(RUNS):
        form, began = next(forms), time.perf_counter()
        site.page(path, form)
        yield time.perf_counter() - began


def next_case_seconds(site: Site) -> Iterator[float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page()
        page.context.add_cookies([{"name": n, "value": v, "url": site.url} for n, v in site.cookies.items()])
        page.goto(site.url)
        for _ in range(RUNS):
            time.sleep(READING_SECONDS)
            page.evaluate(TIME_NEXT_CASE)
            page.keyboard.press("n")
            yield page.evaluate("timed") / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--comments", type=int, default=1_000_000)
    parser.add_argument("--postgresql", nargs="?", const="", metavar="URL", help="by default, starts one")
    parser.add_argument("--keep", metavar="FOLDER", help="a data folder to fill once and use again")
    options = parser.parse_args()
    with ExitStack() as stack:
        url = stack.enter_context(Postgres()).url() if options.postgresql == "" else options.postgresql
        stack.enter_context(new_site(options.keep, url or ""))
        fill(options.comments)
        site = stack.enter_context(serving("--web-only"))
        site.sign_in("benchmark")
        print(f"| {'PostgreSQL' if url else 'SQLite'}, ms | median | 95th percentile |\n|---|--:|--:|")
        for name, path, forms in requests():
            print(f"| {name} | {median_and_p95([*request_seconds(site, path, forms)][1:])} |", flush=True)
        print(f"| a key to the next case, in Chromium | {median_and_p95([*next_case_seconds(site)][1:])} |")
        print(f"\nWeb process: {peak_megabytes(site.pid):.0f} MB at most")


if __name__ == "__main__":
    main()
