import csv
import io
import json
from collections.abc import Iterator

from django import forms
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from moderation import access
from moderation.models import AuditEntry, Role
from moderation.queries.audit import audit_page, matching
from moderation.views.scope import Scope, scope_of

# Spreadsheets run a cell that starts with one of these, some of them in full width too.
FORMULA_STARTS = tuple("=+-@＝＋－＠")
ROWS_A_CHUNK = 2000


class AuditSearch(forms.Form):
    q = forms.CharField(max_length=200, required=False)
    before = forms.IntegerField(min_value=1, required=False)


def requested(request: HttpRequest) -> tuple[Scope, QuerySet[AuditEntry], AuditSearch]:
    scope = scope_of(request, Role.MODERATOR)
    entries = access.visible(access.signed_in(request), AuditEntry.objects.all(), Role.MODERATOR)
    if not (search := AuditSearch(request.GET)).is_valid():
        raise BadRequest
    return scope, entries.filter(community=scope.chosen) if scope.chosen else entries, search


def audit(request: HttpRequest) -> HttpResponse:
    scope, entries, search = requested(request)
    page = audit_page(entries, search.cleaned_data["q"], search.cleaned_data["before"])
    return render(request, "team/audit.html", {"scope": scope, "page": page, **search.cleaned_data})


def audit_csv(request: HttpRequest) -> StreamingHttpResponse:
    _, entries, search = requested(request)
    return StreamingHttpResponse(
        csv_chunks(matching(entries, search.cleaned_data["q"])),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="checkrail-audit.csv"'},
    )


def csv_chunks(entries: QuerySet[AuditEntry]) -> Iterator[str]:
    # Without the byte order mark, Excel reads UTF-8 as a legacy code page.
    yield "\ufefftime,community,person,action,summary,details\r\n"
    rows = entries.values_list(
        "pk", "at", "community__name", "actor__username", "action", "summary", "details"
    )
    chunk = list(rows[:ROWS_A_CHUNK])
    while chunk:
        writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL)
        for _, at, *cells, details in chunk:
            writer.writerow([at.isoformat(timespec="seconds"), *map(inert, cells), json.dumps(details)])
        yield text.getvalue()
        chunk = list(rows.filter(pk__lt=chunk[-1][0])[:ROWS_A_CHUNK])


def inert(cell: str | None) -> str | None:
    return f"'{cell}" if cell and cell.lstrip().startswith(FORMULA_STARTS) else cell
