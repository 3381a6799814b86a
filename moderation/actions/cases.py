"""Keeps the queue in step with scores, reports, edits and decisions. It is derived from them alone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.db import transaction
from django.db.models import Count, Exists, Max, Min, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from moderation.actions.locks import lock_threads
from moderation.actions.outlooks import touch_outlooks
from moderation.actions.webhooks import announce
from moderation.models import Case, CaseItem, Comment, Community, Decision, Report, Thread, Webhook
from moderation.queries.reasons import current_score, findings, is_gone, queue_reasons, severity
from moderation.queries.thresholds import thresholds_for

BATCH = 1000
DERIVED = ["state", "decision_id", "reasons", "targets", "harm", "severity"]
STATES: dict[str, str] = {
    Decision.Verdict.KEEP: CaseItem.State.KEPT,
    Decision.Verdict.REMOVE: CaseItem.State.REMOVED,
    Decision.Verdict.ESCALATE: CaseItem.State.ESCALATED,
}


def lock_cases(comment_ids: list[int]) -> dict[int, int]:
    """Makes other writers to these comments' cases wait. Returns each thread's community."""
    comments = Comment.objects.filter(pk__in=comment_ids).order_by("thread_id")
    threads = dict(comments.values_list("thread_id", "thread__community_id").distinct())
    lock_threads(Thread.objects.filter(pk__in=threads))
    cases = [Case(thread_id=thread, community_id=community) for thread, community in threads.items()]
    Case.objects.bulk_create(cases, ignore_conflicts=True)
    return threads


@transaction.atomic
def update_cases(comment_ids: Iterable[int]) -> None:
    ids = list(comment_ids)
    for start in range(0, len(ids), BATCH):
        _update(ids[start : start + BATCH])


def refresh_cases(thread_ids: Iterable[int]) -> None:
    def of(state: str, measure: Count | Max | Min) -> Subquery:
        items = CaseItem.objects.filter(case=OuterRef("pk"), state=state)
        return Subquery(items.values("case").annotate(value=measure).values("value"))

    Case.objects.filter(pk__in=list(thread_ids)).update(
        waiting=Coalesce(of(CaseItem.State.WAITING, Count("pk")), 0),
        escalated=Coalesce(of(CaseItem.State.ESCALATED, Count("pk")), 0),
        severity=Coalesce(of(CaseItem.State.WAITING, Max("severity")), 0),
        waiting_since=of(CaseItem.State.WAITING, Min("queued_at")),
    )


def _update(ids: list[int]) -> None:
    threads = lock_cases(ids)
    communities = Community.objects.in_bulk(set(threads.values()))
    thresholds = {pk: thresholds_for(community) for pk, community in communities.items()}
    comments = list(
        Comment.objects.filter(pk__in=ids)
        .select_related("score", "item")
        .annotate(reported=Exists(Report.objects.filter(comment=OuterRef("pk"))))
    )
    standing, edited = _standing_decisions(comments)

    saved, cleared, changed_threads = [], [], set()
    news: dict[int, dict[int, dict[str, object]]] = defaultdict(dict)
    for comment in comments:
        community = communities[threads[comment.thread_id]]
        human = {"reported": comment.reported, "edited": comment.pk in edited}
        new = _item(comment, community, thresholds[community.pk], standing.get(comment.pk), human)
        old: CaseItem | None = getattr(comment, "item", None)
        if all(getattr(new, name, None) == getattr(old, name, None) for name in DERIVED):
            continue
        changed_threads.add(comment.thread_id)
        if new is None:
            cleared.append(comment.pk)
            continue
        reopened = old and old.decision_id and not new.decision_id and old.reasons != new.reasons
        new.queued_at = timezone.now() if old is None or reopened else old.queued_at
        saved.append(new)
        if not new.decision_id and (old is None or old.reasons != new.reasons):
            news[community.pk][comment.pk] = {"flags": new.reason_list, "severity": new.severity}

    CaseItem.objects.filter(pk__in=cleared).delete()
    CaseItem.objects.bulk_create(
        saved, update_conflicts=True, unique_fields=["comment"], update_fields=[*DERIVED, "queued_at"]
    )
    if changed_threads:
        refresh_cases(changed_threads)
    touch_outlooks(list(threads))
    for community_id, details in news.items():
        announce(community_id, Webhook.Event.FLAGGED, details)


def _standing_decisions(comments: Iterable[Comment]) -> tuple[dict[int, Decision], set[int]]:
    """Ends the decisions whose comment has been edited since. Returns the rest, and the edited comments."""
    by_pk = {comment.pk: comment for comment in comments}
    decisions = list(Decision.objects.filter(comment__in=list(by_pk), undone_at=None))
    outdated = {
        decision.pk: decision.comment_id
        for decision in decisions
        if decision.verdict != Decision.Verdict.ESCALATE
        and not is_gone(comment := by_pk[decision.comment_id])
        and decision.edited_at != comment.edited_at
    }
    Decision.objects.filter(pk__in=outdated, standing=True).update(standing=False)
    standing = {one.comment_id: one for one in decisions if one.standing and one.pk not in outdated}
    return standing, set(outdated.values())


def _item(
    comment: Comment,
    community: Community,
    thresholds: Mapping[str, float],
    decision: Decision | None,
    human_reasons: Mapping[str, bool],
) -> CaseItem | None:
    found = findings(current_score(comment), thresholds)
    reasons = queue_reasons(found, community, comment.author)
    reasons |= {name: 0.0 for name, holds in human_reasons.items() if holds}
    if decision is None and (not reasons or is_gone(comment)):
        return None
    ranks = {name: severity(name, chance) for name, chance in reasons.items()}
    return CaseItem(
        comment_id=comment.pk,
        case_id=comment.thread_id,
        community_id=community.pk,
        state=STATES[decision.verdict] if decision else CaseItem.State.WAITING,
        decision=decision,
        reasons=" ".join(sorted(ranks, key=lambda name: -ranks[name])),
        targets=" ".join(found.targets),
        harm=found.harm,
        severity=max(ranks.values(), default=0),
    )
