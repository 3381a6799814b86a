"""An item from the Hacker News search API, with its replies nested inside it."""

from moderation.importers.intake import Intake
from moderation.importers.markup import from_html
from moderation.importers.records import Record, body, each, value, walk, words

NAME = "Hacker News"


def recognises(record: Record) -> bool:
    return isinstance(record.get("children"), list) and {"type", "author", "id"} <= record.keys()


def read(record: Record, intake: Intake) -> None:
    parts = [from_html(body(record, "text")).text, words(record, "url")]
    thread = intake.post(
        record,
        source="hackernews",
        id=words(record, "id"),
        community=NAME,
        title=words(record, "title"),
        text="\n\n".join(filter(None, parts)),
        author=words(record, "author"),
        created_at=value(record, "created_at", "created_at_i"),
        url=f"https://news.ycombinator.com/item?id={words(record, 'id')}",
    )
    for item, parent in walk(each(record, "children"), lambda item: each(item, "children")):
        intake.comment(
            item,
            thread,
            id=words(item, "id"),
            parent_id=words(parent, "id"),
            text=from_html(body(item, "text")).text,
            author=words(item, "author"),
            created_at=value(item, "created_at", "created_at_i"),
            score=item.get("points"),
            deleted=item.get("text") is None,
        )
