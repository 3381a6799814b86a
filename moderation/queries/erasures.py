from django.db.models import Q

from ml.conversation import Comment, Thread
from moderation.importers.identity import namesake_source
from moderation.models import Community, Erasure

BLANK_POST = {"title": "", "text": "", "author": "", "url": ""}


def without_erased(community: Community, source: str, thread: Thread) -> Thread | None:
    """The thread as erasing left it: None if it went whole, else with its erased parts blank."""
    sources = [source, namesake_source(source, thread)]
    erasures = Erasure.objects.filter(community=community, source__in=sources, thread_external_id=thread.id)
    if thread.created_at:
        erasures = erasures.filter(Q(posted_at=None) | Q(posted_at=thread.created_at))
    erased = set(erasures.values_list("part", "comment_external_id"))
    if not erased:
        return thread
    if (Erasure.Part.THREAD, "") in erased:
        return None
    comments = [
        Comment(id=each.id, parent_id=each.parent_id, created_at=each.created_at, text="", deleted=True)
        if (Erasure.Part.COMMENT, each.id) in erased
        else each
        for each in thread.comments
    ]
    post: dict[str, object] = (
        {**BLANK_POST, "images": [], "labels": None} if (Erasure.Part.POST, "") in erased else {}
    )
    return thread.model_copy(update={**post, "comments": comments})
