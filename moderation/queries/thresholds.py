from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ml.manifest import read_manifest
from moderation.models import Comment, CommentScore, Community
from moderation.queries.reasons import findings, queue_reasons

SAMPLE = 2000


@dataclass(frozen=True)
class Preview:
    sampled: int
    added: list[Comment]
    dropped: list[Comment]


def thresholds_for(community: Community) -> dict[str, float]:
    return {**read_manifest().thresholds, **community.thresholds}


def threads_holding(count: int, sizes: Iterable[tuple[int, int]]) -> list[int]:
    """The first threads, of (id, comments) pairs, that together hold `count` comments."""
    chosen = []
    for pk, size in sizes:
        chosen.append(pk)
        count -= size
        if count <= 0:
            break
    return chosen


def preview(community: Community, changes: Mapping[str, float]) -> Preview:
    """What other thresholds would have done to the community's latest comments."""
    latest = community.threads.order_by("-pk").values_list("pk", "comment_count")[:SAMPLE]
    sample = (
        Comment.objects.filter(thread__in=threads_holding(SAMPLE, latest), score__isnull=False, deleted=False)
        .order_by("-pk")
        .values_list(
            *("pk", "author", "score__harm_levels", "score__off_topic"),
            *("score__new_topic", "score__spam", "score__toxic"),
        )[:SAMPLE]
    )
    now = thresholds_for(community)
    proposed = {**now, **changes}
    moved = {}
    for pk, author, levels, off_topic, new_topic, spam, toxic in sample:
        score = CommentScore(
            harm_levels=levels, off_topic=off_topic, new_topic=new_topic, spam=spam, toxic=toxic
        )
        before, after = (
            bool(queue_reasons(findings(score, at), community, author)) for at in (now, proposed)
        )
        if before != after:
            moved[pk] = after
    comments = Comment.objects.filter(pk__in=moved).select_related("thread").order_by("-pk")
    return Preview(
        len(sample),
        [one for one in comments if moved[one.pk]],
        [one for one in comments if not moved[one.pk]],
    )
