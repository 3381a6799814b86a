"""What one name has written in one community."""

from django.db.models import QuerySet

from moderation.models import AuthorNote, Comment, Community, Thread
from moderation.queries.scoped import latest_comments_in


def comments_by(community: Community, author: str) -> QuerySet[Comment]:
    return latest_comments_in([community.pk]).filter(author=author)


def posts_by(community: Community, author: str) -> QuerySet[Thread]:
    return community.threads.filter(author=author).order_by("-pk")


def notes_on(community: Community, author: str) -> QuerySet[AuthorNote]:
    notes = AuthorNote.objects.filter(community=community, author=author)
    return notes.select_related("written_by").order_by("-pk")
