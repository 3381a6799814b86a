from django.db import transaction

from moderation.actions.cases import update_cases
from moderation.models import Comment, Community, Reflagging, Thread
from moderation.queries.portions import threads_holding
from moderation.wake import wake

TASK = "moderation.tasks.reflagging.reflag"
COMMENTS_A_STEP = 2000


@transaction.atomic
def reflag_community(community: Community) -> None:
    """A small community's queue changes at once. The worker finishes a large one's."""
    Reflagging.objects.update_or_create(community=community, defaults={"after_thread": 0})
    reflag_next_threads(community.pk)


@transaction.atomic
def reflag_next_threads(community_id: int) -> None:
    progress = Reflagging.objects.select_for_update().filter(pk=community_id).first()
    if progress is None:
        return
    ahead = Thread.objects.filter(community_id=community_id, pk__gt=progress.after_thread).order_by("pk")
    threads = threads_holding(COMMENTS_A_STEP, ahead.values_list("pk", "comment_count")[:COMMENTS_A_STEP])
    update_cases(Comment.objects.filter(thread__in=threads).values_list("pk", flat=True))
    if threads and ahead.filter(pk__gt=threads[-1]).exists():
        progress.after_thread = threads[-1]
        progress.save()
        wake(TASK, community_id)
    else:
        progress.delete()
