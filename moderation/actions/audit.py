from django.contrib.auth.models import User

from moderation.models import AuditEntry, Community


def record(
    actor: User | None, community: Community | None, action: str, summary: str, **details: object
) -> AuditEntry:
    """Call inside the transaction that makes the change."""
    return AuditEntry.objects.create(
        actor=actor, community=community, action=action, summary=summary, details=details
    )
