"""Our own format, which docs/importing.md defines."""

from ml.conversation import BEHAVIOURS, TARGETS, Comment
from moderation.importers import limits
from moderation.importers.identity import thread_digest
from moderation.importers.intake import Intake
from moderation.importers.records import Record
from moderation.importers.shapes import ImportedThread

NAME = "Checkrail"
POST_KEYS = ImportedThread.model_fields.keys() - {"comments", "continued"}
COMMENT_KEYS = Comment.model_fields.keys() - set()


def recognises(record: Record) -> bool:
    return isinstance(record.get("comments"), list) or (
        record.get("comments") is None
        and "title" in record
        and bool({"id", "text", "images"} & record.keys())
    )


def read(record: Record, intake: Intake) -> None:
    rows = record.get("comments") or []
    if not isinstance(rows, list):
        intake.skip(record, "The thread's comments are not a list.")
        return
    post = intake.checked_post(record, **known(record, POST_KEYS))
    if post is None or not intake.wants(post.community):
        return
    comments = []
    for row in rows:
        if not isinstance(row, dict):
            intake.skip(row, "A comment is not an object with a text.")
        elif comment := intake.checked_comment(row, **known(row, COMMENT_KEYS)):
            comments.append((row, comment))
    if not post.id:
        opening = post.model_copy(update={"comments": [comment for _, comment in comments[:1]]})
        post.id = intake.namer.name(thread_digest(opening))
    thread = intake.spool.add_post(post, whole=True)
    for row, comment in comments:
        intake.keep(row, thread, comment)


def known(record: Record, keys: set[str]) -> Record:
    """Null means the same as absent."""
    fields = {key: given for key, given in record.items() if key in keys and given is not None}
    images = fields.get("images", [])
    fields["images"] = [
        name for name in (images if isinstance(images, list) else [images]) if type(name) is str
    ]
    # Other programs' files use these names too, for other things.
    for key in {"source", "label", "language", "slice"} & fields.keys():
        if not (isinstance(fields[key], str) and 0 < len(fields[key]) <= limits.COMMUNITY_LENGTH):
            del fields[key]
    if isinstance(labels := fields.get("labels"), dict):
        fields["labels"] = known_labels(labels)
    return fields


def known_labels(labels: Record) -> Record:
    given = {key: answer for key, answer in labels.items() if answer is not None}
    for key, names in (("targets", TARGETS), ("behaviours", BEHAVIOURS)):
        if isinstance(group := given.get(key), dict):
            given[key] = {name: group[name] for name in names if group.get(name) is not None}
    return given
