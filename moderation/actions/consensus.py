from collections import defaultdict
from collections.abc import Collection

from django.db.models import Q

from ml.teaching import is_held_out
from moderation.models import Consensus, Label, Thread
from moderation.queries.majority import majority

# Keeps each query's parameters within SQLite's limit.
BATCH = 500


def about(thread: Thread, comment_ids: Collection[int | None]) -> Q:
    """Selects the labels or consensus of these comments, where None is the thread itself."""
    comments = Q(comment__in=[pk for pk in comment_ids if pk is not None])
    return comments | Q(thread=thread, comment=None) if None in comment_ids else comments


def batches(comment_ids: Collection[int | None]) -> list[list[int | None]]:
    ids = list(comment_ids)
    return [ids[start : start + BATCH] for start in range(0, len(ids), BATCH)]


def recount(thread: Thread, comment_ids: Collection[int | None]) -> None:
    """Call inside the transaction that changed these items' labels, with their thread locked."""
    for batch in batches(comment_ids):
        labels = defaultdict(list)
        for label in Label.objects.filter(about(thread, batch), outdated=False):
            labels[label.comment_id].append(label)
        Consensus.objects.filter(about(thread, batch)).delete()
        Consensus.objects.bulk_create(_consensus(thread, pk, found) for pk, found in labels.items())


def _consensus(thread: Thread, comment_id: int | None, labels: list[Label]) -> Consensus:
    result = majority(labels)
    if thread.is_example or not result.answers.keys() - {"spans", "derails"}:
        use = Consensus.Use.NONE
    else:
        use = Consensus.Use.HELD_OUT if is_held_out(thread.external_id) else Consensus.Use.TRAINING
    return Consensus(
        community_id=thread.community_id,
        thread=thread,
        comment_id=comment_id,
        answers=result.answers,
        votes=result.votes or None,
        disputed=bool(result.disputed),
        by_people=any(label.origin != Label.Origin.IMPORTED for label in labels),
        use=use,
    )
