"""A community's models: the one in use, retraining, and the versions so far."""

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from ml.manifest import read_manifest
from moderation import access
from moderation.actions.retraining import schedule_retraining, start_retraining
from moderation.models import ModelVersion, Rescoring, RetrainingSchedule, Role
from moderation.queries.model_versions import fits_shipped_model, readiness, rollback_target
from moderation.views.learning_scope import back_to, one_community

VERSIONS_PER_PAGE = 15


@require_safe
def models_page(request: HttpRequest) -> HttpResponse:
    community, context = one_community(request)
    if community:
        versions = community.model_versions.select_related("started_by").defer("losses")
        promoted = versions.filter(active=True).first()
        active = promoted if promoted and fits_shipped_model(promoted) else None
        context |= {
            "shipped": read_manifest().version,
            "active": active,
            "left_behind": promoted if not active else None,
            "previous": active and rollback_target(active),
            "rescoring": Rescoring.objects.filter(community=community).exists(),
            "running": versions.filter(status__in=ModelVersion.UNFINISHED).first(),
            "readiness": readiness(community),
            "schedule": RetrainingSchedule.objects.filter(community=community).first(),
            "intervals": RetrainingSchedule.Interval.choices,
            "versions": Paginator(versions, VERSIONS_PER_PAGE).get_page(request.GET.get("page")),
        }
    return render(request, "models/models.html", context)


@require_POST
def retrain(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    try:
        version = start_retraining(user, access.community(user, pk, Role.ADMIN))
    except ValidationError as error:
        messages.error(request, error.message)
        return back_to("models", pk)
    return redirect("model_version", version.pk)


@require_POST
def schedule(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    community = access.community(user, pk, Role.ADMIN)
    days = request.POST.get("days", "")
    if days not in ("", *map(str, RetrainingSchedule.Interval.values)):
        raise BadRequest("Choose one of the intervals on offer.")
    schedule_retraining(user, community, int(days) if days else None)
    messages.success(request, "The schedule is saved." if days else "Scheduled retraining is off.")
    return back_to("models", pk)
