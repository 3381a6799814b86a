from copy import deepcopy
from datetime import UTC, datetime
from io import StringIO

import pytest
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ml.conversation import UNSTORABLE
from moderation.importers import Unreadable
from moderation.models import Thread
from tests.imports import exports
from tests.imports.support import as_bytes, as_lines, read, run_import, zipped
from tests.imports.test_tables import CLEAN, workbook

quick = settings(max_examples=250, suppress_health_check=list(HealthCheck))
ODD_VALUES = [None, True, -1, 1e400, 2**70, "", "x", "\0\ud83d", "x" * 600, [], [None], [[]], {}, {"a": {}}]
FILES = [
    *map(as_bytes, exports.EXPORTS),
    CLEAN.encode(),
    workbook(["text"], ["Hi"]),
    zipped({"t": exports.OWN}),
]


def slots(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


def gives_threads_or_a_clear_error(path):
    try:
        threads, findings = read(path)
    except Unreadable as error:
        assert str(error).startswith(path.name)
        return
    for thread in threads:
        assert all(item.id for item in (thread, *thread.comments))
    assert not any(UNSTORABLE.search(problem.cause) for problem in findings.problems)


@quick
@given(export=st.sampled_from(exports.JSON_EXPORTS), random=st.randoms(use_true_random=True))
def test_any_value_anywhere_gives_threads_or_a_clear_error(write, export, random):
    places = list(slots(export := deepcopy(export)))
    for node, key in random.sample(places, 3):
        node[key] = random.choice(ODD_VALUES)
    gives_threads_or_a_clear_error(write(export, "mutant"))


@quick
@given(content=st.sampled_from(FILES), random=st.randoms(use_true_random=True))
def test_any_damage_gives_threads_or_a_clear_error(write, content, random):
    start = random.randrange(len(content))
    patch = random.choice([b"", b'"', b"\n", b"\0", b"<", b",", random.randbytes(2)])
    end = start + random.choice([0, len(patch), 30, len(content)])
    gives_threads_or_a_clear_error(write(content[:start] + patch + content[end:], "mutant"))


TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=20)
TIME = st.datetimes(datetime(1990, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC)).map(
    datetime.isoformat
)
LABELS = st.fixed_dictionaries({"spam": st.booleans()}, optional={"harm": st.sampled_from([0, 3, [2, 3]])})
COMMENT = st.fixed_dictionaries(
    {"text": TEXT},
    optional={
        "parent_id": st.just("gone"),
        "author": TEXT,
        "created_at": TIME,
        "score": st.integers(-999, 999),
        "deleted": st.booleans(),
        "images": st.just(["https://i.example/a.png"]),
        "labels": LABELS,
    },
)
THREAD = st.fixed_dictionaries(
    {"community": st.just("walks"), "comments": st.lists(COMMENT, max_size=4)},
    optional={"title": TEXT, "text": TEXT, "author": TEXT, "created_at": TIME, "flat": st.booleans()},
)


@pytest.mark.django_db
@settings(quick, max_examples=25)
@given(threads=st.lists(THREAD, min_size=1, max_size=3))
def test_our_format_survives_import_and_export_unchanged(write, threads):
    Thread.objects.all().delete()
    run_import(original := write(as_lines(*threads), "original"))
    call_command("export_threads", stdout=(output := StringIO()), stderr=StringIO())
    exported = write(output.getvalue(), "exported")
    assert read(exported)[0] == read(original)[0]
    again = run_import(exported)
    assert (again["new_threads"], again["new_comments"], again["updated_comments"]) == (0, 0, 0)
