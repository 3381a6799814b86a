"""Pushshift's and Arctic Shift's dumps: Reddit's posts or comments, unwrapped, one a line."""

from moderation.importers.formats import reddit
from moderation.importers.intake import Intake
from moderation.importers.records import Record, each, words

NAME = "Pushshift or Arctic Shift"


def recognises(record: Record) -> bool:
    return any(is_comment(entry) or is_post(entry) for entry in entries(record))


def entries(record: Record) -> list[Record]:
    """Their search APIs wrap the same records in a list named "data"."""
    return each(record, "data") or [record]


def is_comment(entry: Record) -> bool:
    return "link_id" in entry and ("body" in entry or "parent_id" in entry)


def is_post(entry: Record) -> bool:
    return "title" in entry and "created_utc" in entry and not isinstance(entry.get("comments"), list)


def read(record: Record, intake: Intake) -> None:
    for entry in entries(record):
        if not is_post(entry):
            reddit.read_comment(entry, intake)
        elif intake.wants(words(entry, "subreddit")):
            reddit.read_post(entry, intake)
