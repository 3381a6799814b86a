"""Teaches drf-spectacular this API's habits: pydantic shapes, titled docstrings and one error shape."""

from typing import Any

from drf_spectacular.contrib.pydantic import PydanticExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core.core_schema import TupleSchema

from moderation.api.errors import Error

ERRORS = {
    "400": "The request is malformed or invalid.",
    "401": "The token is missing, unknown or revoked.",
    "404": "No such thing in the token's communities.",
    "429": "Too many requests. Wait as many seconds as Retry-After says.",
}
WRITE_ERRORS = {
    "403": "The token's role or communities do not allow this.",
    "409": "Something else was decided first.",
    "413": "The request is too large.",
    "415": "The body's content type is not one listed here.",
}


class Schema(AutoSchema):
    def get_summary(self) -> str:
        return super().get_description().partition("\n")[0]

    def get_description(self) -> str:
        return " ".join(super().get_description().splitlines()[2:])

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            content = {"application/json": {"schema": self.resolve_serializer(Error, "response").ref}}
            for status, meaning in (ERRORS if self.method == "GET" else ERRORS | WRITE_ERRORS).items():
                operation["responses"][status] = {"description": meaning, "content": content}
        return operation


class PlainArrays(GenerateJsonSchema):
    """Schemathesis 4.32 cannot check a reply against `prefixItems`, so a tuple is a list of fixed length."""

    def tuple_schema(self, schema: TupleSchema) -> dict[str, Any]:
        described = super().tuple_schema(schema)
        described["items"] = self.get_flattened_anyof(described.pop("prefixItems"))
        return described


class PydanticShapes(PydanticExtension):
    """The stock extension describes a request as it would be written out, not as it is read."""

    priority = 1

    def map_serializer(self, auto_schema: AutoSchema, direction: str) -> dict[str, Any]:
        mode = "validation" if direction == "request" else "serialization"
        schema: dict[str, Any] = self.target.model_json_schema(
            ref_template="#/components/schemas/{model}", mode=mode, schema_generator=PlainArrays
        )
        for name, part in schema.pop("$defs", {}).items():
            auto_schema.registry.register_on_missing(
                ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name)
            )
        return schema
