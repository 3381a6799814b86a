"""A table's rows as posts and comments."""

import re
from collections.abc import Iterator

from ml.conversation import Comment
from moderation.importers.formats.reddit import bare
from moderation.importers.identity import comment_digest, digest
from moderation.importers.intake import Intake
from moderation.importers.links import images_in, is_data_uri, is_link, looks_like_image
from moderation.importers.shapes import TABLE_SOURCE, ImportedThread
from moderation.importers.tables.rows import Row

DISCORD_HEADERS = {"Author", "Date", "Content", "Attachments"}
NOTHING = {"", "0", "-1", "none", "null", "nan", "na", "n/a", "root", "-"}
IMAGE_SEPARATOR = re.compile(r"[,;|\n]\s*|\s+(?=https?://)")


def read_rows(
    rows: Iterator[Row], positions: dict[str, int], headers: list[str], label: str, intake: Intake
) -> None:
    intake.line_of = lambda line: line
    # In a chat, an empty message is a sticker or a file, and still has its place.
    is_chat = set(headers) >= DISCORD_HEADERS
    flat = "parent_id" not in positions
    unnamed, loose = ImportedThread(source=TABLE_SOURCE, label=label, flat=flat), None
    oldest: Comment | None = None
    for line, cells in rows:
        if any(map(str.strip, cells[len(headers) :])):
            intake.skip(line, "The row has more cells than the header. Its text may need quotation marks.")
            continue
        row = {field: cells[index] for field, index in positions.items() if index < len(cells)}
        post = post_fields(row)
        if not (has_content := is_chat or row.get("text", "").strip() or row.get("images", "").strip(" []")):
            row.pop("text", None)
        if "text" not in positions:
            link = row.get("url", "")
            images = [*images_of(row), link if looks_like_image(link) else ""]
            intake.post(
                line, author=row.get("author"), created_at=row.get("created_at"), images=images, **post
            )
        elif not (has_content or post["title"]):
            intake.skip(line, "The comment has no text.")
        elif post["id"]:
            thread = intake.post(line, flat=flat, label=f"Thread {post['id']}"[:100], **post)
            read_comment(line, row, post["id"], thread, intake)
        else:
            loose = loose or intake.spool.add_post(unnamed, whole=True)
            unnamed.community = unnamed.community or post["community"][:200].strip()
            comment = read_comment(line, row, "", loose, intake)
            oldest = comment if comment and (oldest is None or is_before(comment, oldest)) else oldest
    if loose:
        # A file may be renamed, and a later export grows, but its oldest comment stays.
        unnamed.id = comment_digest(oldest) if oldest else digest(label)
        intake.spool.replace_post(loose, unnamed)


def post_fields(row: dict[str, str]) -> dict[str, str]:
    title, text, url = (row.get(field, "").strip() for field in ("title", "post_text", "url"))
    name = key(row.get("thread", "")) or (digest(url or title or text) if url or title or text else "")
    community = row.get("community", "")
    return {
        "source": TABLE_SOURCE,
        "id": name,
        "title": title,
        "text": text,
        "url": url,
        "community": community,
    }


def read_comment(
    line: int, row: dict[str, str], post: str, thread: int | None, intake: Intake
) -> Comment | None:
    text, parent = row.get("text", ""), row.get("parent_id", "").strip()
    # Where comments and threads are both numbered from 1, a parent 1 is a comment.
    answers_post = parent.startswith("t3_") or (key(parent) == post and not post.isdigit())
    return intake.comment(
        line,
        thread,
        id=key(row.get("id", "")),
        parent_id="" if answers_post or key(parent).casefold() in NOTHING else key(parent),
        text=row.get("text"),
        author=row.get("author", "").strip(),
        created_at=row.get("created_at"),
        score=re.sub(r"[,.\s'](?=\d{3}\b)", "", row.get("score", "").replace("−", "-")),
        images=images_of(row) + ([] if "images" in row else images_in(text)),
    )


def key(cell: str) -> str:
    """A column of numbers with gaps comes out of pandas as 12.0."""
    cell = bare(cell.strip())
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdigit() else cell


def images_of(row: dict[str, str]) -> list[str]:
    cell = row.get("images", "").strip()
    if is_data_uri(cell):
        return [cell]
    names = (name.strip(" []'\"") for name in IMAGE_SEPARATOR.split(cell))
    return [name for name in names if looks_like_image(name) or may_be_image(name)]


def may_be_image(link: str) -> bool:
    """Many image hosts give no file ending. A chat's attachment keeps its own, and may be any file."""
    return is_link(link) and "." not in link[-6:] and "/attachments/" not in link


def is_before(one: Comment, other: Comment) -> bool:
    return bool(one.created_at and other.created_at and one.created_at < other.created_at)
