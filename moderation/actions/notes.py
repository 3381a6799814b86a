from django.contrib.auth.models import User
from django.db import transaction

from moderation.actions.audit import record
from moderation.models import AuthorNote, Community


@transaction.atomic
def add_note(actor: User, community: Community, author: str, text: str) -> AuthorNote:
    note = AuthorNote.objects.create(community=community, author=author, text=text, written_by=actor)
    record(actor, community, "note.added", f"Wrote note {note.pk} on an author")
    return note


@transaction.atomic
def delete_note(actor: User, note: AuthorNote) -> None:
    record(actor, note.community, "note.deleted", f"Deleted note {note.pk} on an author")
    note.delete()
