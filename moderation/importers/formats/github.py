"""GitHub's issues and their comments, from the REST API or from `gh issue view --json`."""

import re

from moderation.importers.identity import digest
from moderation.importers.intake import Intake
from moderation.importers.links import images_in
from moderation.importers.records import Record, body, each, value, words

NAME = "GitHub"
ISSUE = re.compile(r"([^/]+/[^/]+)/(?:issues|pulls?)/(\d+)(?:#.*)?$")


def recognises(record: Record) -> bool:
    if "comments_url" in record or "issue_url" in record:
        return "body" in record or "title" in record
    return any("authorAssociation" in comment for comment in each(record, "comments")[:1]) or (
        "number" in record and "title" in record and "body" in record
    )


def read(record: Record, intake: Intake) -> None:
    if "title" not in record and "comments" not in record:
        read_comment(record, intake.post(record, **issue(words(record, "issue_url"))), intake)
        return
    comments, text = each(record, "comments"), words(record, "body")
    fields = issue(words(record, "html_url", "url") or words(comments[0] if comments else None, "url"))
    fields["id"] = fields["id"] or digest(words(record, "number"), words(record, "title"))
    thread = intake.post(
        record,
        title=words(record, "title"),
        text=text,
        images=images_in(text),
        author=words(record, "user.login", "author.login"),
        created_at=value(record, "created_at", "createdAt"),
        url=words(record, "html_url", "url"),
        expected_comments=record.get("comments"),
        **fields,
    )
    for comment in comments:
        read_comment(comment, thread, intake)


def issue(address: str) -> Record:
    match = ISSUE.search(address)
    name = f"{match[1]}#{match[2]}" if match else ""
    return {"source": "github", "id": name, "label": name, "community": name.partition("#")[0], "flat": True}


def read_comment(comment: Record, thread: int | None, intake: Intake) -> None:
    text = body(comment, "body")
    intake.comment(
        comment,
        thread,
        # The command's ids differ from the API's, but its addresses end in the API's.
        id=words(comment, "url").partition("#issuecomment-")[2] or words(comment, "id"),
        text=text,
        images=images_in(text),
        author=words(comment, "user.login", "author.login"),
        created_at=value(comment, "created_at", "createdAt"),
        score=value(comment, "reactions.+1"),
    )
