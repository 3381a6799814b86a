"""The labelling queue."""

import random

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet

from ml.teaching import DOUBTFUL_PER_ROUND, POOL, RANDOM_PER_ROUND, most_instructive
from moderation.models import Comment, CommentScore, Community, Consensus, Label, LabelRequest
from moderation.models.score import FLAGGING
from moderation.queries.portions import threads_holding
from moderation.queries.reasons import findings
from moderation.queries.thresholds import thresholds_for

Purpose = LabelRequest.Purpose

RECENT_COMMENTS = 10_000


def open_requests(community: Community, user: User) -> QuerySet[LabelRequest]:
    """Second opinions that this person can give, then their own round."""
    labelled = Label.objects.filter(comment=OuterRef("comment"), user=user, outdated=False)
    passed = LabelRequest.objects.filter(comment=OuterRef("comment"), user=user, closed_at__isnull=False)
    waiting = community.label_requests.filter(closed_at=None, comment__deleted=False)
    second_opinions = waiting.filter(~Exists(labelled), ~Exists(passed), user=None)
    return (second_opinions | waiting.filter(user=user)).order_by("pk")


def recent_pool(community: Community) -> list[CommentScore]:
    """A uniform sample, in random order, so that a round costs the same in any community."""
    threads = community.threads.filter(is_example=False, comment_count__gt=0).order_by("-pk")
    latest = threads_holding(RECENT_COMMENTS, threads.values_list("pk", "comment_count").iterator(500))
    ids = list(Comment.objects.filter(thread__in=latest).values_list("pk", flat=True))
    sample = random.sample(ids, min(POOL, len(ids)))
    scored = CommentScore.objects.filter(pk__in=sample, toxic__isnull=False, comment__deleted=False)
    pool = list(scored.only(*FLAGGING))
    random.shuffle(pool)
    return pool


def choose_round(community: Community) -> dict[int, Purpose]:
    """Comment ids, each with why it is asked about."""
    pool, thresholds = recent_pool(community), thresholds_for(community)
    ids = [score.pk for score in pool]
    asked = list(LabelRequest.objects.filter(comment__in=ids).values_list("comment", "purpose"))

    # Labelled comments stay eligible: leaving out the doubtful ones would flatter the model.
    checked = {pk for pk, purpose in asked if purpose == Purpose.RANDOM}
    unflagged = (
        each.pk for each in pool if each.pk not in checked and not findings(each, thresholds).reasons
    )
    chosen = {pk: Purpose.RANDOM for pk, _ in zip(unflagged, range(RANDOM_PER_ROUND), strict=False)}

    used = {*chosen, *(pk for pk, _ in asked)}
    used.update(Consensus.objects.filter(comment__in=ids).values_list("comment", flat=True))
    threads = dict(Comment.objects.filter(pk__in=ids).values_list("pk", "thread"))
    fresh = [each for each in pool if each.pk not in used and each.pk in threads]
    candidates = [(str(threads[each.pk]), each.as_scores(measures=FLAGGING)) for each in fresh]
    best = most_instructive(candidates, thresholds, DOUBTFUL_PER_ROUND)
    return chosen | {fresh[index].pk: Purpose.DOUBT for index in best}


def labelled_once(community: Community, count: int) -> list[int]:
    """A random sample of recent comments that only one moderator has labelled."""
    asked = LabelRequest.objects.filter(comment=OuterRef("comment"), purpose=Purpose.SECOND_OPINION)
    labelled = community.consensuses.filter(by_people=True, votes__isnull=True, comment__deleted=False)
    latest = labelled.filter(~Exists(asked), thread__is_example=False).order_by("-at")
    ids = list(latest.values_list("comment", flat=True)[:POOL])
    return random.sample(ids, min(count, len(ids)))


def earlier_comments(comment: Comment, count: int = 3) -> list[Comment]:
    """What it answers, oldest first."""
    chain, siblings = [comment], comment.thread.comments
    while len(chain) <= count:
        parent = None
        if chain[0].parent_external_id:
            parent = siblings.filter(external_id=chain[0].parent_external_id).first()
        elif comment.thread.flat:
            parent = siblings.filter(position__lt=chain[0].position).order_by("-position").first()
        if parent is None or parent in chain:
            break
        chain.insert(0, parent)
    return chain[:-1]
