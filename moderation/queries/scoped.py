from collections.abc import Collection

from django.db.models import Exists, OuterRef, QuerySet

from moderation.models import Comment, Thread


def latest_comments_in(communities: Collection[int]) -> QuerySet[Comment]:
    """For narrowing by an index. A join would tempt SQLite to read a whole community and sort it."""
    threads = Thread.objects.filter(pk=OuterRef("thread"), community__in=communities)
    return Comment.objects.filter(Exists(threads)).order_by("-pk")
