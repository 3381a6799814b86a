from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from moderation.models import AuditEntry
from moderation.queries.search import TERM

PAGE = 50
# A search that finds little stops here and offers to go on, so that its time does not grow with the log.
SEARCHED_AT_ONCE = 20_000


@dataclass(frozen=True)
class AuditPage:
    entries: list[AuditEntry]
    older: int | None  # The next page holds what lies before this id.


def matching(entries: QuerySet[AuditEntry], search: str) -> QuerySet[AuditEntry]:
    """Every word or quoted phrase must stand in the summary, the action or the person's name."""
    for word in map("".join, TERM.findall(search)):
        actors = User.objects.filter(username__icontains=word)
        entries = entries.filter(Q(summary__icontains=word) | Q(action__icontains=word) | Q(actor__in=actors))
    return entries.order_by("-pk")


def audit_page(entries: QuerySet[AuditEntry], search: str, before: int | None) -> AuditPage:
    if before:
        entries = entries.filter(pk__lt=before)
    floor = None
    if search:
        floor = entries.order_by("-pk").values_list("pk", flat=True)[SEARCHED_AT_ONCE:].first()
        entries = entries.filter(pk__gte=floor or 0)
    # Ids first: joined to its community, SQLite would read and sort every entry.
    latest = list(matching(entries, search).values_list("pk", flat=True)[: PAGE + 1])
    found = list(
        AuditEntry.objects.filter(pk__in=latest).select_related("actor", "community").order_by("-pk")
    )
    return AuditPage(found[:PAGE], found[PAGE - 1].pk if len(found) > PAGE else floor)
