"""Times the pages beside the queue, the settings and erasing, on the database of benchmarks.pages.

python -m benchmarks.team_pages [--comments 1000000] [--keep FOLDER]
"""

import random
import time
from datetime import timedelta

from benchmarks.pages import main, time_requests


def add_roll_ups() -> None:
    """The hard case: every thread arrived within the month, and a third are under a warning."""
    from django.utils import timezone

    from moderation.models import AuditEntry, Decision, Outlook, Thread, ThreadDay

    chance, outlooks, days = random.Random(0), [], []
    for pk, community, size in Thread.objects.values_list("pk", "community", "comment_count"):
        place = {"thread_id": pk, "community_id": community}
        active_at = timezone.now() - timedelta(days=chance.uniform(0, 29))
        scores = {"risk": chance.choice([chance.random(), None, None]), "collaborative": chance.random()}
        outlooks.append(Outlook(active_at=active_at, curve=[0.5] * 20, warned=2, **scores, **place))
        days.append(ThreadDay(day=active_at.date(), comments=size, flagged=size // 10, **place))
    Outlook.objects.bulk_create(outlooks)
    ThreadDay.objects.bulk_create(days)
    AuditEntry.objects.bulk_create(
        AuditEntry(
            community_id=community, actor_id=by, action="decision.remove", summary=f"Removed comment {pk}"
        )
        for pk, community, by in Decision.objects.values_list("comment", "community", "by")
    )


def time_writes() -> None:
    from django.contrib.auth.models import User
    from django.db import transaction

    from moderation.actions import erasing, outlooks
    from moderation.models import Thread
    from moderation.queries.authors import comments_by

    user, wide = User.objects.get(username="benchmark"), Thread.objects.get(external_id="wide")
    written = comments_by(wide.community, "author10").count()
    outlooks.touch_outlooks([wide.pk])
    writes = {
        "roll up a thread of 10,000": lambda: outlooks.refresh_outlook(wide.outlook),
        f"erase an author of {written:,}": lambda: erasing.erase_author(user, wide.community, "author10"),
        "erase a thread of 10,000": lambda: erasing.erase_thread(user, wide),
    }
    for name, write in writes.items():
        with transaction.atomic():
            wall, cpu = time.perf_counter(), time.process_time()
            write()
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            transaction.set_rollback(True)
        print(f"| {name}, once | {1000 * wall:.0f} | {1000 * cpu:.0f} | |", flush=True)


def measure(runs: int) -> None:
    from django.db import connection

    from moderation.models import Community, ThreadDay

    if not ThreadDay.objects.exists():
        add_roll_ups()
        if connection.vendor == "postgresql":
            connection.cursor().execute("ANALYZE")
    large, small = (Community.objects.get(name=name).pk for name in ("large", "small"))
    paths = {
        "overview": "/overview/",
        "overview, smallest community": f"/overview/?community={small}",
        "watch list": "/watch/",
        "collaborative": "/collaborative/",
        "collaborative, any time": "/collaborative/?period=all",
        "busiest author": f"/author/?community={large}&name=author0",
        "the same, where they seldom write": f"/author/?community={small}&name=author0",
        "audit log": "/audit/",
        "audit log, search with no match": "/audit/?q=nothing+matches",
        "threshold preview": f"/communities/{large}/thresholds/preview/?name=toxic&percent=100",
    }
    time_requests({name: (path, None) for name, path in paths.items()}, runs)
    time_writes()


if __name__ == "__main__":
    main(measure)
