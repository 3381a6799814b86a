"""Storing what was read from files, with its report."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User

from moderation.actions.threads import Stored, store_threads
from moderation.importers import Problem, Reading
from moderation.importers.survey import Survey
from moderation.models import Community


def import_reading(
    reading: Reading,
    *,
    community: Community | None,
    actor: User | None,
    origin: str,
    fetch_images: bool | None,
    progress: Callable[[float], None],
) -> tuple[dict[str, Any], Stored]:
    survey, total = Survey(reading), reading.spool.size() or 1
    stored = store_threads(
        survey.threads(),
        community=community,
        actor=actor,
        origin=origin,
        open_image=reading.original_image,
        fetch_images=fetch_images,
        progress=lambda so_far: progress((so_far.comments + len(so_far.thread_ids)) / total),
    )
    for cause in stored.problems:
        reading.findings.add(Problem("", None, cause))
    counts = {name: count for name, count in asdict(stored).items() if isinstance(count, int)}
    return survey.report() | counts, stored
