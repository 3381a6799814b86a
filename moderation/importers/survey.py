"""Counts threads as they pass, for the preview and the report."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from moderation.importers.findings import Problem
from moderation.importers.identity import cut_loops
from moderation.importers.links import host, is_link
from moderation.importers.reading import Reading
from moderation.importers.shapes import ImportedThread

PART = 10_000
SHOWN_THREADS, SHOWN_COMMENTS, SHOWN_LENGTH, SHOWN_NAMES = 3, 3, 240, 30


class Survey:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.counts = Counter(threads=0, comments=0, images=0)
        # Of the threads that say how many comments they have, and hold fewer.
        self.held = self.expected = 0
        self.communities: Counter[str] = Counter()
        self.hosts: Counter[str] = Counter()
        self.sample: list[dict[str, Any]] = []

    def threads(self) -> Iterator[ImportedThread]:
        held = expected = 0
        for thread in self.reading.threads(PART):
            for cause in cut_loops(thread):
                self.reading.findings.add(Problem("", None, cause))
            if not thread.continued:
                self.note_shortfall(held, expected)
                held, expected = 0, thread.expected_comments or 0
                self.note_thread(thread)
            held += len(thread.comments)
            images = thread.references()
            self.counts.update(comments=len(thread.comments), images=len(images))
            self.hosts.update(host(name) for name in images if is_link(name))
            yield thread
        self.note_shortfall(held, expected)

    def finish(self) -> Survey:
        for _ in self.threads():
            pass
        return self

    def note_shortfall(self, held: int, expected: int) -> None:
        if held < expected:
            self.held += held
            self.expected += expected

    def note_thread(self, thread: ImportedThread) -> None:
        self.counts["threads"] += 1
        self.communities[thread.community] += 1
        if len(self.sample) < SHOWN_THREADS:
            comments = [
                {
                    "author": comment.author,
                    "text": comment.text[:SHOWN_LENGTH],
                    "time": comment.created_at and comment.created_at.isoformat(),
                }
                for comment in thread.comments[:SHOWN_COMMENTS]
            ]
            title = thread.title or thread.text or thread.label
            self.sample.append({"title": title[:SHOWN_LENGTH], "comments": comments})

    def report(self) -> dict[str, Any]:
        findings, comments = self.reading.findings, self.counts["comments"]
        whole = comments - self.held + self.expected
        return {
            **self.counts,
            "skipped": findings.skipped,
            "read": comments + findings.skipped,
            "partial": f"{comments:,} of {whole:,} comments" if self.expected else None,
            "formats": list(dict.fromkeys(self.reading.formats.values())),
            "problems": [asdict(problem) for problem in findings.problems],
            "unlisted_problems": findings.skipped + findings.noted - len(findings.problems),
        }

    def preview(self) -> dict[str, Any]:
        return {
            "sample": self.sample,
            "communities": self.communities.most_common(SHOWN_NAMES),
            "community_count": len(self.communities),
            # All of them: the user agrees to these hosts and no others.
            "hosts": self.hosts.most_common(),
            "links": self.hosts.total(),
        }
