from django.contrib.auth.models import User
from django.db import transaction

from moderation.actions.audit import record
from moderation.actions.cases import lock_cases, update_cases
from moderation.importers.identity import digest
from moderation.models import Comment, Report


@transaction.atomic
def report_comment(
    actor: User, comment: Comment, key: str, reporter: str, reason: str
) -> tuple[Report, bool]:
    """Queues the comment unless a person has decided it. Also says whether the report is new."""
    lock_cases([comment.pk])
    report, is_new = comment.reports.get_or_create(
        key=key or digest(reporter, reason), defaults={"reporter": reporter, "reason": reason}
    )
    if is_new:
        update_cases([comment.pk])
        summary = f"Passed on a report of comment {comment.pk} in thread {comment.thread_id}"
        community = comment.thread.community
        record(actor, community, "report.received", summary, thread=comment.thread_id, comment=comment.pk)
    return report, is_new
