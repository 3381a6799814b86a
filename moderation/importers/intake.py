"""What a format's reader hands its posts and comments to. All checks that formats share are here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from ml.conversation import Comment, storable
from moderation.importers import limits
from moderation.importers.findings import Findings, Problem, first_fault
from moderation.importers.identity import Namer, comment_digest
from moderation.importers.links import same_image
from moderation.importers.records import count
from moderation.importers.shapes import ImportedThread
from moderation.importers.spool import Spool
from moderation.importers.times import AmbiguousDate, DateOrder, parse_time

RECENT_POSTS = 50_000
COMMENT_LENGTHS = {"text": limits.COMMENT_LENGTH} | dict.fromkeys(
    ["id", "parent_id", "author"], limits.NAME_LENGTH
)
POST_LENGTHS = {
    **dict.fromkeys(["text", "title", "url"], limits.POST_LENGTH),
    **dict.fromkeys(["id", "author", "label"], limits.NAME_LENGTH),
    **dict.fromkeys(["community", "source"], limits.COMMUNITY_LENGTH),
}


@dataclass
class Intake:
    """One file's way into the spool. `row` is whatever the reader was looking at, for its line number."""

    spool: Spool
    findings: Findings
    file: str = ""
    only: frozenset[str] = frozenset()
    locate: Callable[[str], str] = str
    line_of: Callable[[Any], int | None] = lambda row: None
    date_order: DateOrder | None = None
    namer: Namer = field(default_factory=Namer)
    recent: dict[str, int | None] = field(default_factory=dict)

    def wants(self, community: str) -> bool:
        return not self.only or not community or community.casefold() in self.only

    def skip(self, row: object, cause: str) -> None:
        self.findings.add(Problem(self.file, self.line_of(row), str(storable(cause)), skipped=True))

    def note(self, row: object, cause: str) -> None:
        self.findings.add(Problem(self.file, self.line_of(row), str(storable(cause))))

    def post(self, row: object, **fields: Any) -> int | None:
        """The thread's number, for its comments; None where it is left out."""
        # Line formats name the thread again with every comment.
        spelled = repr(fields)
        if len(spelled) > 500:
            return self.new_post(row, fields)
        if len(self.recent) > RECENT_POSTS:
            self.recent.clear()
        number = self.recent.get(spelled) or self.new_post(row, fields)
        self.recent[spelled] = number
        return number

    def new_post(self, row: object, fields: dict[str, Any]) -> int | None:
        post = self.checked_post(row, **fields)
        if post and not post.id:
            self.skip(row, "It does not say which thread it belongs to.")
        return self.spool.add_post(post) if post and post.id and self.wants(post.community) else None

    def comment(self, row: object, thread: int | None, **fields: Any) -> Comment | None:
        comment = self.checked_comment(row, **fields) if thread else None
        if thread and comment:
            self.keep(row, thread, comment)
        return comment

    def keep(self, row: object, thread: int, comment: Comment) -> None:
        comment.id = comment.id or self.namer.name(comment_digest(comment), thread)
        if not self.spool.add_comment(thread, comment):
            self.skip(row, f"The id {comment.id} appears twice in its thread. The first was kept.")

    def checked_post(self, row: object, /, **fields: Any) -> ImportedThread | None:
        expected = count(fields.get("expected_comments"))
        fields["expected_comments"] = expected if expected and expected > 0 else None
        try:
            post = ImportedThread(**self.tidied(row, fields))
        except ValidationError as error:
            self.skip(row, f"The thread {first_fault(error)}.")
            return None
        post.community = post.community.strip()
        return post if self.fits(row, "thread", post, POST_LENGTHS) else None

    def checked_comment(self, row: object, /, **fields: Any) -> Comment | None:
        if fields.get("text") is None and not (fields.get("deleted") or fields.get("images")):
            self.skip(row, "The comment has no text.")
            return None
        fields.update(text=fields.get("text"), score=count(fields.get("score")))
        try:
            comment = Comment(**self.tidied(row, fields))
        except ValidationError as error:
            self.skip(row, f"The comment {first_fault(error)}.")
            return None
        return comment if self.fits(row, "comment", comment, COMMENT_LENGTHS) else None

    def tidied(self, row: object, fields: dict[str, Any]) -> dict[str, Any]:
        fields["created_at"] = self.time(row, fields.get("created_at"))
        fields["images"] = self.images(row, fields["images"]) if fields.get("images") else []
        return fields

    def fits(self, row: object, noun: str, item: object, lengths: dict[str, int]) -> bool:
        for name, limit in lengths.items():
            if len(getattr(item, name)) > limit:
                self.skip(row, f"The {noun}'s {name} is longer than the limit of {limit:,} characters.")
                return False
        return True

    def time(self, row: object, given: object) -> datetime | None:
        try:
            return parse_time(given, self.date_order)
        except ValueError as error:
            why = "could be day or month first" if isinstance(error, AmbiguousDate) else "is not a date"
            self.note(row, f"“{str(given)[:40]}” {why}, so the time shows as unknown.")
            return None

    def images(self, row: object, references: Iterable[str]) -> list[str]:
        distinct: dict[str, str] = {}
        for reference in filter(None, references):
            distinct.setdefault(same_image(reference), reference)
        if len(distinct) > limits.IMAGES_EACH:
            self.note(row, f"Only the first {limits.IMAGES_EACH} of its {len(distinct):,} images were kept.")
        return [self.locate(reference) for reference in list(distinct.values())[: limits.IMAGES_EACH]]
