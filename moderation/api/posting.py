"""Reads a posted thread or comment, as JSON or as a form with image files."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Q
from django.http import QueryDict
from pydantic import Field
from rest_framework.request import Request

from ml.conversation import Shape
from moderation import access
from moderation.actions.threads import Stored, store_threads
from moderation.api.errors import Invalid, TooLarge
from moderation.api.limits import parse_json
from moderation.importers import Findings, ImportedThread, Problem, Unreadable, read_thread
from moderation.importers.limits import PROBLEMS_LISTED
from moderation.importers.shapes import OpenImage
from moderation.models import Attachment, Community

JSON_PART = "json"
MOST_COMMENTS = 20_000


class ImageForm(Shape):
    """Each further part is an image file, named as in `images`."""

    json_part: str = Field(alias=JSON_PART, description="The thread or comment, as a field or a file.")


def posted_record(request: Request) -> dict[str, Any]:
    record = request.data
    if isinstance(record, QueryDict):
        if JSON_PART not in record:
            raise Invalid((JSON_PART, "A form needs this part, holding the thread or comment."))
        part = record[JSON_PART]
        record = parse_json(part.read() if isinstance(part, UploadedFile) else str(part))
    if not isinstance(record, dict):
        raise Invalid(("", "Send one JSON object."))
    return record


def _posted_images(request: Request) -> OpenImage:
    """A reference is looked up among the request's own files and nowhere else, whatever path it spells."""
    parts = [(name, file) for name, files in request.FILES.lists() for file in files if name != JSON_PART]
    files = {file.name: file for _, file in parts} | dict(parts)

    def open_image(reference: str) -> bytes | None:
        return b"".join(files[reference].chunks()) if reference in files else None

    return open_image


def checked_thread(record: dict[str, Any]) -> tuple[ImportedThread, Findings]:
    comments = record.get("comments")
    if isinstance(comments, list) and len(comments) > MOST_COMMENTS:
        raise TooLarge(
            f"A request may hold {MOST_COMMENTS:,} comments. Post the rest under the same thread id."
        )
    try:
        thread, findings = read_thread(record)
    except Unreadable as error:
        raise Invalid(("", str(error))) from None
    if findings.skipped and not thread.comments:
        raise Invalid(*(("", _located(problem)) for problem in findings.problems if problem.skipped))
    if not (thread.comments or thread.title or thread.text or thread.images or record.get("id")):
        raise Invalid(("", "A thread needs an id, a title, a text, images or comments."))
    return thread, findings


def store_posted(
    request: Request, thread: ImportedThread, findings: Findings, community: Community
) -> Stored:
    actor, open_image = access.signed_in(request), _posted_images(request)
    stored = store_threads([thread], community=community, actor=actor, open_image=open_image, live=True)
    if not stored.thread_ids:
        raise Invalid(("id", "This thread was erased here, and is not stored again."))
    stored.problems += [*map(_located, findings.problems), *_missing_images(thread, stored.thread_ids[0])]
    return stored


def _located(problem: Problem) -> str:
    return f"Comment {problem.line} of the request: {problem.cause}" if problem.line else problem.cause


def _missing_images(thread: ImportedThread, key: int) -> list[str]:
    owners = Q(comment__external_id__in=[comment.id for comment in thread.comments if comment.images])
    if thread.images:
        owners |= Q(comment=None)
    missing = Attachment.objects.filter(owners, thread=key, image=None, wanted=False)
    return [f"“{each.reference[:100]}” is missing. {each.problem}" for each in missing[:PROBLEMS_LISTED]]
