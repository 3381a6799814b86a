"""One version: its progress while it trains, then its comparison."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from ml.manifest import read_manifest
from moderation import access
from moderation.actions import promotion
from moderation.actions.retraining import cancel_retraining
from moderation.learning_charts import loss_curve, precision_recall_curves
from moderation.models import ModelVersion, Role
from moderation.queries.comparison import Comparison
from moderation.queries.promotion import changed_comments, contests_by_title, warnings_against
from moderation.queries.workers import living_workers
from moderation.views.learning_scope import back_to


def find(request: HttpRequest, pk: int, role: Role = Role.VIEWER) -> ModelVersion:
    return access.owned(access.signed_in(request), ModelVersion.objects.select_related("community"), pk, role)


@require_safe
def model_version(request: HttpRequest, pk: int) -> HttpResponse:
    version = find(request, pk)
    context: dict[str, Any] = {
        "version": version,
        "unfinished": version.status in ModelVersion.UNFINISHED,
        "loss_curve": version.losses and loss_curve(version.losses),
        "is_admin": access.may(access.signed_in(request), version.community_id, Role.ADMIN),
    }
    if version.status == ModelVersion.Status.WAITING:
        context["no_worker"] = not any("training" in worker.queues for worker in living_workers())
    if request.headers.get("HX-Request"):
        return (
            render(request, "models/_progress.html", context)
            if context["unfinished"]
            else HttpResponseClientRefresh()
        )
    if version.status == ModelVersion.Status.READY:
        comparison = Comparison.model_validate(version.comparison)
        contests = contests_by_title(comparison)
        context |= {
            "comparison": comparison,
            "overall": comparison.overall,
            "contests": contests,
            "curves": [
                (title, each, precision_recall_curves(each)) for title, each in contests if each.has_curves
            ],
            "changes": changed_comments(version.community, comparison),
            "shipped": read_manifest().version,
            "warnings": [] if version.active else warnings_against(version),
        }
    return render(request, "models/version.html", context)


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    if not cancel_retraining(access.signed_in(request), find(request, pk, Role.ADMIN)):
        messages.info(request, "Training had already ended.")
    return redirect("model_version", pk)


@require_POST
def promote(request: HttpRequest, pk: int) -> HttpResponse:
    version = find(request, pk, Role.ADMIN)
    try:
        promotion.promote(access.signed_in(request), version, "despite_warnings" in request.POST)
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect("model_version", pk)
    messages.success(request, f"{version} is now in use.")
    return back_to("models", version.community_id)


@require_POST
def roll_back(request: HttpRequest, pk: int) -> HttpResponse:
    version = find(request, pk, Role.ADMIN)
    promotion.roll_back(access.signed_in(request), version, "to_shipped" in request.POST)
    messages.success(request, f"{version} is no longer in use.")
    return back_to("models", version.community_id)
