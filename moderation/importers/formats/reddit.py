"""A Reddit thread's address with .json on the end: a listing of the post, then one of its comments."""

import re

from moderation.importers.intake import Intake
from moderation.importers.links import images_in, looks_like_image
from moderation.importers.records import Record, body, each, value, walk, words

NAME = "Reddit"
SOURCE = "reddit"
MORE_CHILDREN = "json.data.things"
ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
ESCAPED = re.compile("|".join(ESCAPES))


def author_of(data: Record) -> str:
    """Every closed account is called "[deleted]", and they are not one person with one history."""
    name = words(data, "author")
    return "" if name == "[deleted]" else name


def recognises(record: Record) -> bool:
    is_thing = record.get("kind") in ("Listing", "t1", "t3") and isinstance(record.get("data"), dict)
    return is_thing or bool(each(record, MORE_CHILDREN))


def read(record: Record, intake: Intake) -> None:
    things = each(record, "data.children") or each(record, MORE_CHILDREN) or [record]
    for thing, above in walk(things, lambda thing: each(thing, "data.replies.data.children")):
        data = thing.get("data")
        if isinstance(data, dict) and thing.get("kind") == "t3":
            intake.spool.landmarks[SOURCE, intake.file] = words(data, "id", "name")
            read_post(data, intake)
        elif isinstance(data, dict) and thing.get("kind") == "t1":
            # Trimmed files leave out what a comment's place in the file says already.
            data.setdefault("link_id", intake.spool.landmarks.get((SOURCE, intake.file)))
            data.setdefault("parent_id", words(above, "data.id"))
            read_comment(data, intake)


def read_post(data: Record, intake: Intake) -> None:
    text, link = typed(data, "selftext") or "", typed(data, "url") or ""
    is_image = looks_like_image(link) or data.get("post_hint") == "image"
    permalink = words(data, "permalink")
    intake.post(
        data,
        source=SOURCE,
        id=bare(words(data, "id", "name")),
        community=words(data, "subreddit"),
        title=typed(data, "title"),
        text=text,
        author=author_of(data),
        created_at=data.get("created_utc"),
        url=f"https://www.reddit.com{permalink}" if permalink.startswith("/") else permalink or link,
        expected_comments=data.get("num_comments"),
        images=[link if is_image else "", *media(data), *images_in(text)],
    )


def read_comment(data: Record, intake: Intake) -> None:
    community = words(data, "subreddit")
    if not intake.wants(community):
        return
    post, parent, text = bare(words(data, "link_id")), words(data, "parent_id"), typed(data, "body")
    intake.comment(
        data,
        intake.post(data, source=SOURCE, id=post, community=community),
        id=bare(words(data, "id", "name")),
        parent_id="" if parent.startswith("t3_") else bare(parent),
        text=text,
        author=author_of(data),
        created_at=data.get("created_utc"),
        score=data.get("score"),
        images=[*media(data), *images_in(text)],
    )


def bare(name: str) -> str:
    return name[3:] if name.startswith(("t1_", "t3_")) else name


def typed(data: Record, key: str) -> str | None:
    """Reddit escapes three characters unless asked for raw JSON, which shows in the HTML beside the text."""
    text = body(data, key)
    if not text or "&" not in text or words(data, "body_html", "selftext_html").startswith("<"):
        return text
    return unescape(text)


def unescape(text: str) -> str:
    return ESCAPED.sub(lambda match: ESCAPES[match[0]], text)


def media(data: Record) -> list[str]:
    entries = data.get("media_metadata")
    if not isinstance(entries, dict):
        return []
    order = [words(item, "media_id") for item in each(data, "gallery_data.items")] or list(entries)
    chosen = [entries.get(name) for name in order if not name.startswith("emote|")]
    return [unescape(words(value(entry, "s"), "u", "gif")) for entry in chosen]
