"""The OpenAPI document, and a page that lays it out for people."""

import json
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

Json = dict[str, Any]


@cache
def openapi() -> Json:
    document: Json = SchemaGenerator().get_schema(public=True)
    return document


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi())


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    operations = [
        _operation(path, method, operation)
        for path, methods in openapi()["paths"].items()
        for method, operation in methods.items()
    ]
    sent = json.dumps([operation.get("requestBody") for operation in operations])
    shapes = [
        {
            "name": name,
            "description": shape.get("description", ""),
            "fields": _fields(shape),
            "is_sent": f'/{name}"' in sent,
        }
        for name, shape in openapi()["components"]["schemas"].items()
    ]
    errors = {
        status: response["description"]
        for operation in operations
        for status, response in sorted(operation["responses"].items())
        if status >= "400"
    }
    return render(
        request, "connections/reference.html", {"operations": operations, "shapes": shapes, "errors": errors}
    )


def _operation(path: str, method: str, operation: Json) -> Json:
    bodies = operation.get("requestBody", {}).get("content", {})
    successes = [status for status in operation["responses"] if status < "300"]
    return {
        **operation,
        "path": path,
        "method": method.upper(),
        "fields": [
            _field(each["name"], each["schema"] | {"description": each.get("description", "")})
            for each in operation.get("parameters", [])
            if each["in"] == "query"
        ],
        "bodies": {media_type: _kind(body["schema"]) for media_type, body in bodies.items()},
        "successes": successes,
        "reply": _kind(operation["responses"][successes[0]]["content"]["application/json"]["schema"]),
    }


def _fields(shape: Json) -> list[Json]:
    return [
        _field(name, field, name in shape.get("required", [])) for name, field in shape["properties"].items()
    ]


def _field(name: str, field: Json, required: bool = False) -> Json:
    return {"name": name, "kind": _kind(field), "required": required, **field}


def _kind(field: Json) -> str:
    if "$ref" in field:
        return format_html('<a href="#{0}">{0}</a>', field["$ref"].rpartition("/")[2])
    if "enum" in field:
        return format_html_join(" | ", "{}", ([json.dumps(value)] for value in field["enum"]))
    if "anyOf" in field:
        return format_html_join(" | ", "{}", ([_kind(option)] for option in field["anyOf"]))
    if "items" in field:
        return format_html("list of {}", _kind(field["items"]))
    if isinstance(field.get("additionalProperties"), dict):
        names = _kind(field.get("propertyNames", {"type": "name"}))
        return format_html("{{{}: {}}}", names, _kind(field["additionalProperties"]))
    return str(field.get("format", field["type"]))
