from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from moderation import access
from moderation.actions.communities import DEFAULT_NAME
from moderation.actions.uploads import confirm_upload, correct_upload, end_upload, start_upload
from moderation.importers import limits
from moderation.models import Thread, Upload
from moderation.queries.workers import living_workers
from moderation.views.imports.forms import ConfirmForm, CorrectionForm, destinations

RECENT = 10


def own_upload(request: HttpRequest, pk: int) -> Upload:
    """Until it is imported, an upload belongs to no community, only to its sender."""
    return get_object_or_404(access.signed_in(request).uploads, pk=pk)


def upload(request: HttpRequest) -> HttpResponse:
    user, error = access.signed_in(request), ""
    communities = destinations(user)
    if request.method == "POST":
        files = request.FILES.getlist("files")
        if not files:
            error = "Choose at least one file."
        elif sum(file.size or 0 for file in files) > limits.UPLOAD_BYTES:
            error = "That is more than 2 GB. Import it with checkrail import_threads on the server."
        else:
            return redirect("upload_detail", start_upload(user, files).pk)
    context = {
        "error": error,
        "limits": limits,
        "recent": user.uploads.defer("preview").order_by("-pk")[:RECENT],
        "has_examples": Thread.objects.filter(is_example=True, community__in=communities).exists(),
    }
    return render(request, "imports/upload.html", context, status=400 if error else 200)


def upload_detail(request: HttpRequest, pk: int) -> HttpResponse:
    found = own_upload(request, pk)
    if found.state in Upload.UNDECIDED:
        return preview(request, found)
    if request.method == "POST":
        return redirect("upload_detail", pk)
    visible = access.visible(access.signed_in(request), Thread.objects.select_related("community"))
    threads = visible.filter(pk__in=found.report.get("first_threads", [])).order_by("pk")
    template = "imports/working.html" if found.state in Upload.BUSY else "imports/report.html"
    return render(request, template, {"upload": found, "report": found.report, "threads": threads})


def preview(request: HttpRequest, upload: Upload) -> HttpResponse:
    user, posted = access.signed_in(request), request.POST if request.method == "POST" else None
    named = [name or DEFAULT_NAME for name, _ in upload.preview.get("communities", [])]
    communities = destinations(user)
    likely = communities.filter(name__in=named).first() if len(named) == 1 else None
    likely = likely if user.is_superuser else likely or communities.first()
    form = ConfirmForm(
        user,
        posted,
        unnamed=named[0] if len(named) == 1 and not likely else "The communities that the files name",
        initial={"community": likely, "fetch_images": bool(likely and likely.fetch_images)},
    )
    correction = CorrectionForm(upload, posted)
    if correction.is_valid():
        # Nothing is imported under a correction whose result the user has not seen.
        if correction.has_changed() or "import" not in request.POST or upload.state != Upload.State.PREVIEW:
            correct_upload(
                upload, correction.columns(), correction.cleaned_data["dates"], correction.communities()
            )
            return redirect("upload_detail", upload.pk)
        if form.is_valid():
            confirm_upload(upload, form.destination(), form.cleaned_data["fetch_images"])
            return redirect("upload_detail", upload.pk)
    context = {
        "upload": upload,
        "report": upload.report,
        "found": upload.preview,
        "sample": with_times(upload.preview.get("sample", [])),
        "form": form,
        "correction": correction,
        "fetching": list(communities.filter(fetch_images=True).values_list("pk", flat=True)),
    }
    return render(request, "imports/preview.html", context)


def with_times(sample: list[dict[str, Any]]) -> list[dict[str, Any]]:
    for comment in (comment for thread in sample for comment in thread["comments"]):
        comment["time"] = comment["time"] and datetime.fromisoformat(comment["time"])
    return sample


def upload_progress(request: HttpRequest, pk: int) -> HttpResponse:
    found = own_upload(request, pk)
    if found.state not in Upload.BUSY:
        return HttpResponseClientRefresh()
    no_worker = not any("imports" in worker.queues for worker in living_workers())
    return render(request, "imports/_progress.html", {"upload": found, "no_worker": no_worker})


@require_POST
def discard_upload(request: HttpRequest, pk: int) -> HttpResponse:
    end_upload(own_upload(request, pk), Upload.State.DISCARDED)
    return redirect("upload_detail", pk)
