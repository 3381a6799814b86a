from collections import defaultdict
from hashlib import sha256

from moderation.actions.images import delete_unused_images, store_image
from moderation.actions.storing.batch import Arrival, Part
from moderation.importers import pictures
from moderation.importers.links import is_data_uri, is_link, same_image
from moderation.importers.shapes import OpenImage
from moderation.models import Attachment

LONGEST_REFERENCE = 4000


def gather_images(part: Part, open_image: OpenImage | None, fetch: bool) -> None:
    """The slow half, for before the transaction."""
    for reference in dict.fromkeys(part.thread.references()):
        part.arrivals[reference] = arrival(reference, open_image, fetch)


def arrival(reference: str, open_image: OpenImage | None, fetch: bool) -> Arrival:
    name = reference[:LONGEST_REFERENCE]
    if is_link(reference):
        return Arrival(name, problem="" if fetch else "It is a link, and was not fetched.", wanted=fetch)
    try:
        if is_data_uri(reference):
            name = f"embedded image {sha256(reference.encode()).hexdigest()[:12]}"
            return Arrival(name, store_image(pictures.from_data_uri(reference)))
        if open_image and (original := open_image(reference)) is not None:
            return Arrival(name, store_image(original))
    except pictures.BadImage as error:
        return Arrival(name, problem=str(error))
    return Arrival(name, problem="It was not among the imported files.")


def store_attachments(parts: list[Part]) -> None:
    """The images that a post or comment names replace those it had. Naming none leaves them."""
    parts = [part for part in parts if part.arrivals]
    stored = defaultdict(list)
    for part in parts:
        if not part.is_new:
            owners = [part.pks[comment.id] for comment in part.thread.comments if comment.images]
            of_post = part.row.attachments.filter(comment=None) if part.thread.images else []
            for row in [*of_post, *Attachment.objects.filter(comment__in=owners)]:
                stored[part.row.pk, row.comment_id].append(row)
    fresh, dropped = [], []
    for part in parts:
        comments = {
            part.pks[comment.id]: comment.images for comment in part.thread.comments if comment.images
        }
        for owner, references in ({None: part.thread.images} | comments).items():
            before = stored[part.row.pk, owner] if references else []
            after = [merged(part.arrivals[reference], before) for reference in references]
            if list(map(substance, after)) == list(map(substance, before)):
                continue
            dropped += before
            fresh += [Attachment(thread=part.row, comment_id=owner, **vars(one)) for one in after]
            if [one.image for one in after if one.image] != [row.image for row in before if row.image]:
                note_change(part, owner)
    Attachment.objects.filter(pk__in=[row.pk for row in dropped]).delete()
    Attachment.objects.bulk_create(fresh)
    delete_unused_images(row.image_id for row in dropped if row.image_id)


def merged(new: Arrival, before: list[Attachment]) -> Arrival:
    for row in before:
        same_name = same_image(row.reference) == same_image(new.reference)
        brings_nothing = not new.image and (row.image_id or not new.wanted)
        if (new.image and new.image.pk == row.image_id) or (same_name and brings_nothing):
            return Arrival(row.reference, row.image, row.problem, row.wanted)
    return new


def substance(one: Arrival | Attachment) -> tuple[object, ...]:
    return one.reference, one.image, one.wanted


def note_change(part: Part, owner: int | None) -> None:
    if owner is None:
        part.post_changed = True
    elif owner not in part.added:
        part.stale.add(owner)
        part.updated.add(owner)
