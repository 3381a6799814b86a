"""For load balancers and Prometheus. These need no sign-in, and tell nothing of any community."""

from celery import current_app
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from moderation.queries.metrics import Metrics
from moderation.queries.workers import scoring_holdup


@login_not_required
@never_cache
def alive(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


@login_not_required
@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    """Only the database decides the status: moderators can work without a broker or a worker."""
    try:
        database, scoring = True, not scoring_holdup()
    except DatabaseError:
        database = scoring = False
    checks = {"database": database, "broker": broker_answers(), "scoring": scoring}
    return JsonResponse(checks, status=200 if database else 503)


def broker_answers() -> bool:
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except Exception:  # Each broker has errors of its own.
        return False
    return True


@login_not_required
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    given = request.headers.get("Authorization", "")
    if not (settings.METRICS_TOKEN and constant_time_compare(given, f"Bearer {settings.METRICS_TOKEN}")):
        advice = "Set CHECKRAIL_METRICS_TOKEN, and send it as a bearer token.\n"
        return HttpResponse(
            advice, content_type="text/plain", status=401, headers={"WWW-Authenticate": "Bearer"}
        )
    return HttpResponse(generate_latest(Metrics()), content_type=CONTENT_TYPE_LATEST)
