"""What one name has written in one community."""

from django.db.models import QuerySet

from moderation.models import AuthorNote, Comment, Community, Thread


def comments_by(community: Community, author: str) -> QuerySet[Comment]:
    return Comment.objects.filter(author=author, thread__community=community).order_by("-pk")


def posts_by(community: Community, author: str) -> QuerySet[Thread]:
    return community.threads.filter(author=author).order_by("-pk")


def notes_on(community: Community, author: str) -> QuerySet[AuthorNote]:
    notes = AuthorNote.objects.filter(community=community, author=author)
    return notes.select_related("written_by").order_by("-pk")
