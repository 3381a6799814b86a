"""Every failure leaves in one shape."""

import logging
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core import exceptions as django_errors
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from pydantic import BaseModel, Field, ValidationError
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from ml.conversation import Text

MOST_FIELDS = 20
logger = logging.getLogger(__name__)


class FieldProblem(BaseModel):
    field: Text = Field(examples=["comments.0.text"])
    message: Text


class Problem(BaseModel):
    code: str = Field(description="For programs to branch on.", examples=["invalid"])
    message: Text = Field(description="For people; its wording may change.")
    fields: list[FieldProblem] = []


class Error(BaseModel):
    error: Problem


class Invalid(exceptions.APIException):
    status_code = 400
    default_code = "invalid"

    def __init__(self, *problems: tuple[str, str]) -> None:
        self.fields = [FieldProblem(field=field, message=text) for field, text in problems[:MOST_FIELDS]]
        super().__init__(": ".join(filter(None, problems[0])))


class Conflict(exceptions.APIException):
    status_code = 409
    default_code = "conflict"


class TooLarge(exceptions.APIException):
    status_code = 413
    default_code = "too_large"


class ServerError(exceptions.APIException):
    default_code = "server_error"
    default_detail = "Something failed on the server. It is safe to send the request again."


def validated[Model: BaseModel](shape: type[Model], data: object) -> Model:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        problems = [(".".join(map(str, each["loc"])), each["msg"]) for each in error.errors()]
        raise Invalid(*problems) from None


def error_reply(error: Exception, context: dict[str, Any]) -> Response:
    known = _as_api_exception(error)
    reply = exception_handler(known, context)
    assert reply is not None
    problem = Problem(code=known.default_code, message=str(known.detail), fields=getattr(known, "fields", []))
    reply.data = Error(error=problem)
    return reply


def _as_api_exception(error: Exception) -> exceptions.APIException:
    match error:
        case exceptions.APIException():
            return error
        case Http404():
            return exceptions.NotFound("There is no such thing in this token's communities.")
        case django_errors.PermissionDenied():
            return exceptions.PermissionDenied(str(error) or None)
        case django_errors.ValidationError():
            return Invalid(*(("", message) for message in error.messages))
        case django_errors.RequestDataTooBig():
            return TooLarge("A form field is too large. Send it as a file.")
        case django_errors.SuspiciousOperation():
            return exceptions.ParseError("The request has too many fields or files, or is malformed.")
    logger.error("An API request failed", exc_info=error)
    return ServerError()


@csrf_exempt
@login_not_required
def unknown_address(request: HttpRequest) -> JsonResponse:
    message = "There is no such address. Each ends with a slash, and /api/v1/schema/ lists them."
    return JsonResponse(Error(error=Problem(code="not_found", message=message)).model_dump(), status=404)
