from collections import defaultdict

from moderation.actions.storing.batch import Part
from moderation.importers.identity import are_namesakes, namesake_source
from moderation.models import Thread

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


def locked_rows(parts: list[Part]) -> dict[tuple[int, str, str], Thread]:
    by_source = defaultdict(list)
    for part in parts:
        by_source[part.community.pk, part.thread.source].append(part.thread.id)
    locking = Thread.objects.order_by("external_id").select_for_update(no_key=True)
    return {
        (community, source, row.external_id): row
        for (community, source), ids in sorted(by_source.items())
        for row in locking.filter(community=community, source=source, external_id__in=ids)
    }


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
