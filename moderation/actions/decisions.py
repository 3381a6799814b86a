from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from ml.conversation import storable
from moderation.actions.audit import record
from moderation.actions.cases import lock_cases, update_cases
from moderation.actions.labels import imply_labels
from moderation.actions.webhooks import announce
from moderation.models import Comment, Decision, Rule, Webhook
from moderation.queries.decisions import stamp

MOST_AT_ONCE = 500
NOTE_LENGTH = 2000


@dataclass(frozen=True)
class Refusal:
    """Someone else decided first or, with no standing decision, the comment changed."""

    comment: Comment
    standing: Decision | None


@dataclass(frozen=True)
class Outcome:
    batch: UUID
    made: list[Decision]
    refused: list[Refusal]


@transaction.atomic
def decide(
    user: User,
    comments: Iterable[Comment],
    verdict: str,
    rule: Rule | None = None,
    note: str = "",
    seen: Mapping[int, str] | None = None,
) -> Outcome:
    """The first decision stands. Only an escalation gives way to another without being undone."""
    ids = [comment.pk for comment in comments]
    if len(ids) > MOST_AT_ONCE:
        raise ValueError(f"At most {MOST_AT_ONCE} comments can be decided at once.")
    if len(note) > NOTE_LENGTH:
        raise ValueError(f"A note holds at most {NOTE_LENGTH:,} characters.")
    communities = set(lock_cases(ids).values())
    if rule and (verdict != Decision.Verdict.REMOVE or communities - {rule.community_id}):
        raise ValueError("A rule goes only with removing a comment of its own community.")

    # Read again under the lock: the caller's rows may be older than another moderator's decision.
    current = Comment.objects.filter(pk__in=ids).select_related("thread__community", "item__decision__by")
    outcome = Outcome(uuid4(), [], [])
    for comment in current.order_by("pk"):
        item = getattr(comment, "item", None)
        standing = item.decision if item else None
        settled = standing and (standing.verdict != Decision.Verdict.ESCALATE or standing.verdict == verdict)
        if settled or (seen is not None and seen[comment.pk] != stamp(comment, standing)):
            outcome.refused.append(Refusal(comment, standing))
            continue
        decision = Decision(
            comment=comment,
            community=comment.thread.community,
            verdict=Decision.Verdict(verdict),
            rule_number=rule.number if rule else None,
            rule_title=rule.title if rule else "",
            note=str(storable(note)),
            reasons=item.reason_list if item else [],
            edited_at=comment.edited_at,
            batch=outcome.batch,
            by=user,
            replaces=standing,
        )
        outcome.made.append(decision)

    Decision.objects.filter(pk__in=_replaced_by(outcome.made)).update(standing=False)
    Decision.objects.bulk_create(outcome.made)
    _follow_up(user, outcome.made, Webhook.Event.DECIDED, rule)
    return outcome


@transaction.atomic
def undo(user: User, decisions: Iterable[Decision]) -> list[Decision]:
    """Returns those that still stood. An escalation that one of them replaced stands again."""
    asked = list(decisions)
    lock_cases([decision.comment_id for decision in asked])
    standing = Decision.objects.filter(pk__in=[decision.pk for decision in asked], standing=True)
    undone = list(standing.select_related("comment__thread", "community").order_by("pk"))
    standing.update(standing=False, undone_by=user, undone_at=timezone.now())
    Decision.objects.filter(pk__in=_replaced_by(undone)).update(standing=True)
    _follow_up(user, undone, Webhook.Event.REVERSED)
    return undone


def _replaced_by(decisions: Iterable[Decision]) -> list[int]:
    return [decision.replaces_id for decision in decisions if decision.replaces_id]


def _follow_up(user: User, decisions: list[Decision], event: Webhook.Event, rule: Rule | None = None) -> None:
    by_community = defaultdict(list)
    for decision in decisions:
        by_community[decision.community].append(decision)
    for community, group in by_community.items():
        details = {
            one.comment_id: {
                "decision_key": one.pk,
                "action": str(one.verdict),
                "rule": one.rule_number,
                "by": user.username,
            }
            for one in group
        }
        announce(community.pk, event, details)
        imply_labels([decision.comment for decision in group], user if rule else None, rule)
        _audit(user, group, undone=event == Webhook.Event.REVERSED)
    update_cases(decision.comment_id for decision in decisions)


def _audit(user: User, group: list[Decision], undone: bool) -> None:
    first = group[0]
    if len(group) == 1:
        subject = f"comment {first.comment_id} in thread {first.comment.thread_id}"
        links: dict[str, object] = {"thread": first.comment.thread_id, "comment": first.comment_id}
    else:
        subject, links = f"{len(group)} comments", {"comments": [one.comment_id for one in group]}
    if undone:
        record(user, first.community, "decision.undo", f"Undid the decision on {subject}", **links)
    else:
        rule = f" under rule {first.rule_number}" if first.rule_number else ""
        summary = f"{first.get_verdict_display()} {subject}{rule}"
        record(user, first.community, f"decision.{first.verdict}", summary, **links)
