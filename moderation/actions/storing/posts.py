from moderation.actions.storing.batch import Part
from moderation.importers.identity import are_namesakes, comment_digest, differ, namesake_source
from moderation.importers.shapes import TABLE_SOURCE, ImportedThread
from moderation.models import Comment, Community, Thread

COMPARED = 20
READ_BY_MODELS = ("title", "text")
FIELDS = (*READ_BY_MODELS, "label", "author", "url", "created_at", "expected_comments")


def store_posts(parts: list[Part], examples: bool) -> None:
    """Gives each part its row, locked against other writers."""
    rows = locked_rows(parts)
    namesakes = [part for part in parts if part.key in rows and are_namesakes(rows[part.key], part.thread)]
    for part in namesakes:
        part.thread.source = namesake_source(part.thread.source, part.thread)
    rows |= locked_rows(namesakes)

    absent = [part for part in parts if part.key not in rows]
    # Another import may be adding the same thread, so these are read back rather than trusted.
    Thread.objects.bulk_create((new_row(part, examples) for part in absent), ignore_conflicts=True)
    rows |= locked_rows(absent)
    for part in absent:
        part.is_new = not rows[part.key].comment_count
    for part in parts:
        part.row = rows[part.key]
        part.row.community = part.community
        fill(part)


def table_source(thread: ImportedThread, community: Community) -> str:
    """Tables name no site, and any two may count from 1. A comment's author or time tells them apart."""
    first = {comment.id: comment for comment in thread.comments[:COMPARED]}
    if thread.source != TABLE_SOURCE or not (thread.id.isdigit() and len(thread.id) <= 5):
        return thread.source
    row = Thread.objects.filter(community=community, source=thread.source, external_id=thread.id)
    for stored in Comment.objects.filter(thread__in=row, external_id__in=first):
        given = first[stored.external_id]
        if differ(stored, given, "text") and (
            differ(stored, given, "author") or differ(stored, given, "created_at")
        ):
            return f"{thread.source}#{comment_digest(thread.comments[0])}"
    return thread.source


def locked_rows(parts: list[Part]) -> dict[tuple[int, str, str], Thread]:
    """By id alone, since one batch of a dump can span hundreds of communities."""
    rows = Thread.objects.filter(external_id__in={part.thread.id for part in parts})
    locking = rows.order_by("pk").select_for_update(no_key=True)
    return {(row.community_id, row.source, row.external_id): row for row in locking}


def new_row(part: Part, is_example: bool) -> Thread:
    return Thread(
        community=part.community,
        source=part.thread.source,
        external_id=part.thread.id,
        flat=part.thread.flat,
        is_example=is_example,
        **{name: getattr(part.thread, name) for name in FIELDS},
    )


def fill(part: Part) -> None:
    """A file of comments says nothing of their post, so a blank never replaces what is stored."""
    changed = [name for name in FIELDS if says_more(getattr(part.thread, name), getattr(part.row, name))]
    for name in changed:
        setattr(part.row, name, getattr(part.thread, name))
    part.row.save(update_fields=changed)
    part.post_changed = any(name in changed for name in READ_BY_MODELS)


def says_more(given: object, stored: object) -> bool:
    return given not in (None, "", stored) and not (stored and given in ("[deleted]", "[removed]"))
