from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from moderation import access
from moderation.actions.audit import record
from moderation.models import Role
from moderation.queries.export import exportable, json_lines, zip_pieces
from moderation.views.learning_scope import one_community


@require_safe
def export_page(request: HttpRequest) -> HttpResponse:
    community, context = one_community(request)
    if community:
        access.require(access.signed_in(request), community.pk, Role.ADMIN)
    return render(request, "labels/export.html", context)


@require_POST
def download(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    user = access.signed_in(request)
    community = access.community(user, pk, Role.ADMIN)
    threads = exportable(community, labelled_only="labelled" in request.POST)
    record(user, community, "label.export", "Downloaded the threads and their labels")
    if request.POST.get("format") == "zip":
        response, suffix = StreamingHttpResponse(zip_pieces(threads), content_type="application/zip"), "zip"
    else:
        response, suffix = (
            StreamingHttpResponse(json_lines(threads), content_type="application/jsonl"),
            "jsonl",
        )
    name = f"{slugify(community.name) or 'threads'}-{timezone.now():%Y-%m-%d}.{suffix}"
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response
