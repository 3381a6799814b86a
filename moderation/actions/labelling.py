import random
from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from moderation.actions.audit import record
from moderation.actions.labels import set_labels
from moderation.models import Community, Consensus, LabelRequest
from moderation.models.label import Answer
from moderation.queries.labelling import choose_round, labelled_once, open_requests
from moderation.queries.misses import deserves_flag


def draw_round(user: User, community: Community) -> bool:
    """Whether this person now has something to label."""
    if open_requests(community, user).exists():
        return True
    chosen = list(choose_round(community).items())
    # Shuffled, so that nobody can tell a random check from a doubtful comment.
    random.shuffle(chosen)
    standing = Consensus.objects.filter(comment__in=[pk for pk, _ in chosen]).values_list(
        "comment", "answers"
    )
    answered = {pk: timezone.now() for pk, answers in standing if deserves_flag(answers) is not None}
    LabelRequest.objects.bulk_create(
        LabelRequest(
            community=community, comment_id=pk, purpose=purpose, user=user, closed_at=answered.get(pk)
        )
        for pk, purpose in chosen
    )
    return len(answered) < len(chosen)


@transaction.atomic
def answer_request(user: User, request: LabelRequest, answers: Mapping[str, Answer]) -> None:
    set_labels(user, request.comment, answers)
    LabelRequest.objects.filter(pk=request.pk, closed_at=None).update(user=user, closed_at=timezone.now())


def skip_request(user: User, request: LabelRequest) -> None:
    if request.purpose == LabelRequest.Purpose.SECOND_OPINION:
        request.pk = None  # Closes a copy, so that the second opinion stays open for someone else.
    request.user, request.closed_at = user, timezone.now()
    request.save()


@transaction.atomic
def ask_second_opinions(user: User, community: Community, count: int) -> int:
    sample = labelled_once(community, count)
    LabelRequest.objects.bulk_create(
        LabelRequest(community=community, comment_id=pk, purpose=LabelRequest.Purpose.SECOND_OPINION)
        for pk in sample
    )
    if sample:
        record(user, community, "label.second_opinion", f"Asked for {len(sample)} second opinions")
    return len(sample)
