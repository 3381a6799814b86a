"""A status's context, and the status itself, which Mastodon leaves out of its own context."""

from moderation.importers.intake import Intake
from moderation.importers.markup import from_html
from moderation.importers.records import Record, body, each, words

NAME = "Mastodon"
SOURCE = "mastodon"
PRIVATE = ("private", "direct")


def recognises(record: Record) -> bool:
    is_context = "ancestors" in record and "descendants" in record
    return is_context or ("in_reply_to_id" in record and isinstance(record.get("account"), dict))


def read(record: Record, intake: Intake) -> None:
    if "descendants" not in record:
        # Which thread a lone reply belongs to is known only once every file has been read.
        intake.spool.afterwards.append(lambda: read_lone_status(record, intake))
    elif statuses := each(record, "ancestors") + each(record, "descendants"):
        root = words(statuses[0], "in_reply_to_id", "id")
        thread = intake.post(record, source=SOURCE, id=root, label=f"Mastodon status {root}")
        for status in statuses:
            read_status(status, root, thread, intake)
        ancestors, descendants = each(record, "ancestors"), each(record, "descendants")
        if ancestors:
            intake.spool.landmarks[SOURCE, words(ancestors[-1], "id")] = root
        if descendants:
            intake.spool.landmarks[SOURCE, words(descendants[0], "in_reply_to_id")] = root


def read_lone_status(status: Record, intake: Intake) -> None:
    landmarks, own, parent = intake.spool.landmarks, words(status, "id"), words(status, "in_reply_to_id")
    root = landmarks.get((SOURCE, own)) or landmarks.get((SOURCE, parent)) or parent or own
    landmarks[SOURCE, own] = root
    read_status(status, root, intake.post(status, source=SOURCE, id=root), intake)


def read_status(status: Record, root: str, thread: int | None, intake: Intake) -> None:
    if status.get("visibility") in PRIVATE:
        intake.skip(status, "This status is private.")
        return
    text, warning = from_html(body(status, "content")).text, words(status, "spoiler_text")
    attached = each(status, "media_attachments")
    fields = {
        "id": words(status, "id"),
        "text": f"{warning}\n\n{text or ''}" if warning else text,
        "author": words(status, "account.acct"),
        "created_at": status.get("created_at"),
        "images": [words(file, "url", "remote_url") for file in attached if file.get("type") == "image"],
    }
    if fields["id"] == root:
        intake.post(status, source=SOURCE, url=words(status, "url"), **fields)
    else:
        parent, likes = words(status, "in_reply_to_id"), status.get("favourites_count")
        intake.comment(status, thread, parent_id="" if parent == root else parent, score=likes, **fields)
