"""Prometheus metrics, read from the database so that any web process speaks for every worker."""

from collections.abc import Iterator

from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from moderation.models import Comment, Delivery, Job, ScoringFailure
from moderation.queries.workers import MOST_COUNTED, QUEUES, living_workers, waiting_comments


class Metrics:
    def collect(self) -> Iterator[Metric]:
        failed = ScoringFailure.objects.filter(comment__scoring=Comment.Scoring.FAILED)
        gauges = {
            "backlog_comments": ("Comments waiting to be scored.", waiting_comments().count()),
            "backlog_age_seconds": ("How long the oldest new or edited comment has waited.", backlog_age()),
            "failed_comments": ("Comments that could not be scored.", failed.count()),
            "backlog_explanations": (
                "Explanations to make.",
                Job.objects.filter(kind=Job.Kind.EXPLAIN).count(),
            ),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"checkrail_{name}", meaning, value)

        deliveries = GaugeMetricFamily("checkrail_webhook_deliveries", "Not delivered.", labels=["state"])
        for state in (Delivery.State.PENDING, Delivery.State.FAILED):
            deliveries.add_metric([state], Delivery.objects.filter(state=state).count())
        yield deliveries

        living = list(living_workers())
        workers = GaugeMetricFamily("checkrail_workers", "Workers ready for a queue.", labels=["queue"])
        for queue in QUEUES:
            workers.add_metric([queue], sum(queue in one.queues and not one.holdup for one in living))
        yield workers

        scored = CounterMetricFamily(
            "checkrail_scored_comments", "Since the worker began.", labels=["worker"]
        )
        for worker in living:
            scored.add_metric([worker.name], worker.scored)
        yield scored


def backlog_age() -> float:
    """Among those next in line. An old comment that is only being rescored has kept nobody waiting."""
    next_in_line = waiting_comments().order_by("thread_id", "position").values("pk")[:MOST_COUNTED]
    unread = Comment.objects.filter(
        Q(score=None) | Q(edited_at__gt=F("score__scored_at")), pk__in=next_in_line
    )
    since = min(unread.values_list(Coalesce("edited_at", "imported_at"), flat=True), default=None)
    return (timezone.now() - since).total_seconds() if since else 0
