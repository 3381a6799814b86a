"""How often and how much a token may send."""

import json
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.throttling import UserRateThrottle

lazy from moderation.api.errors import TooLarge  # it imports the framework, whose settings import this


class TokenRate(UserRateThrottle):
    def get_rate(self) -> str:
        return f"{settings.API_REQUESTS_PER_MINUTE}/minute"


class JsonBody(BaseParser):
    """The framework's own parser is held to the small limit meant for the pages' forms."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        _refuse_large(parser_context)
        return parse_json(stream.read())


class FormBody(MultiPartParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        _refuse_large(parser_context)
        return super().parse(stream, media_type, parser_context)


def parse_json(content: bytes | str) -> Any:
    try:
        return json.loads(content)
    except RecursionError:
        raise ParseError("The JSON is nested too deeply.") from None
    except ValueError as error:
        raise ParseError(f"This is not JSON: {error}") from None


def _refuse_large(context: Mapping[str, Any] | None) -> None:
    assert context is not None
    if int(context["request"].META["CONTENT_LENGTH"]) > settings.API_MAX_BODY_BYTES:
        megabytes = settings.API_MAX_BODY_BYTES // 2**20
        raise TooLarge(f"A request may hold {megabytes} MB. Send the thread's comments in several parts.")
