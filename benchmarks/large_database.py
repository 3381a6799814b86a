"""Fills an empty database with made-up threads and scores. Rows go in as SQL, for speed."""

import json
import random
from collections.abc import Iterator
from datetime import timedelta
from itertools import accumulate, count
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone
from tqdm import tqdm

from ml.conversation import BEHAVIOURS, TARGETS
from moderation.actions.cases import refresh_cases
from moderation.actions.communities import ensure_community
from moderation.models import (
    AuditEntry,
    Case,
    CaseItem,
    Comment,
    CommentScore,
    Decision,
    Membership,
    Outlook,
    Role,
    Thread,
    ThreadDay,
    ThreadScore,
)
from moderation.queries.reasons import severity

ROWS_A_STATEMENT = 1000
FLAGGED = 0.1
DECIDED = 0.5
REASONS = {"off_topic": 55, "toxic": 30, "spam": 12, "harm": 2, "threat": 1}
WORDS = [f"w{rank}" for rank in range(1, 20_001)]
RARE_WORD = "w9000"
# As in real text, a word's frequency falls with its rank.
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
PROSE = random.Random(0).choices(WORDS, cum_weights=ZIPF, k=1_000_000)
LEVELS = [json.dumps([0.997 if level == harm else 0.001 for level in range(4)]) for harm in range(4)]

Rows = list[dict[str, Any]]


def insert(rows: Rows, like: Model) -> None:
    """Columns that the rows leave out are those of the example."""
    if not rows:
        return
    fields = [field for field in like._meta.concrete_fields if field.attname not in rows[0]]
    columns = ", ".join(f'"{name}"' for name in (*rows[0], *(field.column for field in fields)))
    rest = [field.get_db_prep_save(getattr(like, field.attname), connection) for field in fields]
    marks = f"({', '.join(['%s'] * (len(rows[0]) + len(rest)))})"
    with connection.cursor() as cursor:
        # Many rows a statement, since SQLite writes out its search index after each.
        for start in range(0, len(rows), ROWS_A_STATEMENT):
            some = rows[start : start + ROWS_A_STATEMENT]
            sql = f"INSERT INTO {like._meta.db_table} ({columns}) VALUES {', '.join([marks] * len(some))}"
            cursor.execute(sql, [value for row in some for value in (*row.values(), *rest)])


def shapes(comments: int, chance: random.Random) -> Iterator[tuple[str, int]]:
    yield from (("wide", 10_000), ("deep", 500))
    left = comments - 10_500
    for number in count():
        if left <= 0:
            return
        left -= (size := min(left, chance.randint(5, 75)))
        yield str(number), size


@transaction.atomic
def add_threads(threads: list[Thread], keys: Iterator[int], user: User, chance: random.Random) -> None:
    comments: Rows = []
    scores: Rows = []
    items: Rows = []
    decisions: Rows = []
    for thread in Thread.objects.bulk_create(threads):
        for at in range(thread.comment_count):
            pk, start = next(keys), chance.randrange(len(PROSE))
            parent = at - 1 if thread.external_id == "deep" else chance.randint(-at - 1, at - 1)
            comments.append(
                {"id": pk, "thread_id": thread.pk, "external_id": str(at), "position": at}
                | {"parent_external_id": str(parent) if parent >= 0 else ""}
                | {"author": f"author{int(50_000 * chance.random() ** 3)}"}
                | {"text": " ".join(PROSE[start : start + chance.randint(5, 45)])}
            )
            reason = (
                chance.choices(list(REASONS), list(REASONS.values()))[0] if chance.random() < FLAGGED else ""
            )
            harm = {"harm": 2, "threat": 3}.get(reason, 0)
            sure = {name: 0.99 if name == reason else 0.01 for name in ("off_topic", "toxic", "spam")}
            scores.append({"comment_id": pk, "harm_levels": LEVELS[harm], **sure})
            if not reason:
                continue
            is_decided = chance.random() < DECIDED
            place = {"comment_id": pk, "community_id": thread.community_id}
            decisions += [{"id": pk, "batch": uuid4().hex, **place}] * is_decided
            items.append(
                {
                    "case_id": thread.pk,
                    "reasons": reason,
                    "harm": harm,
                    "severity": severity(reason, 0.99),
                    **place,
                }
                | {"state": "removed" if is_decided else "waiting", "decision_id": pk if is_decided else None}
            )
    calm = {"new_topic": 0.01, "targets": dict.fromkeys(TARGETS, 0.01), "forecast": dict.fromkeys("135", 0.1)}
    words = {name: [[0, 2, 1.0]] for name in REASONS}
    insert(comments, Comment(scoring=Comment.Scoring.SCORED, created_at=timezone.now()))
    insert(scores, CommentScore(model="made up", explanation=words, **calm))
    insert(decisions, Decision(verdict=Decision.Verdict.REMOVE, by=user))
    Case.objects.bulk_create(Case(thread=thread, community_id=thread.community_id) for thread in threads)
    insert(items, CaseItem())
    refresh_cases(thread.pk for thread in threads)
    behaviours = dict.fromkeys(BEHAVIOURS, 0.5)
    ThreadScore.objects.bulk_create(
        ThreadScore(thread=thread, model="made up", collaborative=0.5, behaviours=behaviours)
        for thread in threads
    )


def add_roll_ups(chance: random.Random) -> None:
    """The hard case: every thread arrived within the month, and a third are under a warning."""
    outlooks, days = [], []
    for pk, community, size in Thread.objects.values_list("pk", "community", "comment_count"):
        place = {"thread_id": pk, "community_id": community}
        active_at = timezone.now() - timedelta(days=chance.uniform(0, 29))
        scores = {"risk": chance.choice([chance.random(), None, None]), "collaborative": chance.random()}
        outlooks.append(Outlook(active_at=active_at, curve=[0.5] * 20, warned=2, **scores, **place))
        days.append(ThreadDay(day=active_at.date(), comments=size, flagged=size // 10, **place))
    Outlook.objects.bulk_create(outlooks)
    ThreadDay.objects.bulk_create(days)
    AuditEntry.objects.bulk_create(
        AuditEntry(community_id=community, actor_id=by, action="decision.remove", summary=f"Removed {pk}")
        for pk, community, by in Decision.objects.values_list("comment", "community", "by")
    )


def fill(comments: int) -> None:
    if User.objects.filter(username="benchmark").exists():
        return
    if Thread.objects.exists():
        raise SystemExit("This database holds threads already. Give the benchmark an empty one.")
    chance, keys, user = random.Random(0), count(1), User.objects.create_user("benchmark")
    communities = [ensure_community(name) for name in ("large", "medium", "small")]
    for community in communities:
        Membership.objects.create(community=community, user=user, role=Role.MODERATOR)
    threads = [
        Thread(
            community=chance.choices(communities, (90, 9, 1))[0],
            source="benchmark",
            external_id=name,
            title=f"Thread {name}",
            comment_count=size,
        )
        for name, size in shapes(comments, chance)
    ]
    for start in tqdm(range(0, len(threads), 500), "Filling", disable=None):
        add_threads(threads[start : start + 500], keys, user, chance)
    add_roll_ups(chance)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Comment, Decision]):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")  # Autovacuum would have, long before a site grew this large.
