"""A claim steers moderators apart. It locks nothing: a race is settled by whose decision came first."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils import timezone

from moderation.models import Case

CLAIM_LASTS = timedelta(minutes=2)


def claim(user: User, thread_id: int) -> None:
    """Takes or renews this case if it is free, and lets go of the user's others."""
    now = timezone.now()
    Case.objects.filter(claimed_by=user).exclude(pk=thread_id).update(claimed_by=None, claimed_until=None)
    free = Q(claimed_by=None) | Q(claimed_by=user) | Q(claimed_until__lte=now)
    Case.objects.filter(free, pk=thread_id).update(claimed_by=user, claimed_until=now + CLAIM_LASTS)


def release(user: User, thread_id: int) -> None:
    Case.objects.filter(pk=thread_id, claimed_by=user).update(claimed_by=None, claimed_until=None)


def other_holder(case: Case | None, user: User) -> str:
    """The name of whoever else has the case open, or blank."""
    return str(case.claimed_by) if case and case.is_claimed and case.claimed_by != user else ""
