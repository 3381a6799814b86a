from django.db.models import Count, OuterRef, Prefetch, Q, QuerySet, Subquery

from moderation.models import Community, Delivery, Membership, Token, Webhook


def live_tokens(communities: QuerySet[Community], site_wide: bool) -> QuerySet[Token]:
    """Each token's account has `seats`: its memberships in these communities, and no others."""
    seats = Membership.objects.filter(community__in=communities)
    reach = Q() if site_wide else Q(account__in=seats.values("user"))
    return (
        Token.objects.filter(reach, revoked_at=None)
        .select_related("account", "created_by")
        .prefetch_related(Prefetch("account__memberships", seats.select_related("community"), "seats"))
        .order_by("-pk")
    )


def webhooks_with_counts() -> QuerySet[Webhook]:
    def count(state: Delivery.State) -> Subquery:
        deliveries = Delivery.objects.filter(webhook=OuterRef("pk"), state=state)
        return Subquery(deliveries.values("webhook").annotate(count=Count("pk")).values("count"))

    counts = {"pending": count(Delivery.State.PENDING), "failed": count(Delivery.State.FAILED)}
    return Webhook.objects.select_related("community").annotate(**counts).order_by("community__name", "pk")
