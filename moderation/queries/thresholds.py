from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import F

from ml.manifest import read_manifest
from moderation.models import Comment, CommentScore, Community
from moderation.models.score import FLAGGING
from moderation.queries.portions import threads_holding
from moderation.queries.reasons import findings, queue_reasons

SAMPLE = 2000


@dataclass(frozen=True)
class Preview:
    sampled: int
    added: list[Comment]
    dropped: list[Comment]


def thresholds_for(community: Community) -> dict[str, float]:
    return {**read_manifest().thresholds, **community.thresholds}


def preview(community: Community, changes: Mapping[str, float]) -> Preview:
    """What other thresholds would have done to the community's latest comments."""
    latest = community.threads.order_by("-pk").values_list("pk", "comment_count")[:SAMPLE]
    comments = Comment.objects.filter(thread__in=threads_holding(SAMPLE, latest), deleted=False)
    scores = CommentScore.objects.filter(comment__in=comments).annotate(author=F("comment__author"))
    sample = scores.order_by("-pk").values_list("pk", "author", *FLAGGING, named=True)[:SAMPLE]
    now = thresholds_for(community)
    proposed = {**now, **changes}
    moved = {}
    for row in sample:
        before, after = (
            bool(queue_reasons(findings(row, at), community, row.author)) for at in (now, proposed)
        )
        if before != after:
            moved[row.pk] = after
    comments = Comment.objects.filter(pk__in=moved).select_related("thread").order_by("-pk")
    return Preview(
        len(sample),
        [one for one in comments if moved[one.pk]],
        [one for one in comments if not moved[one.pk]],
    )
