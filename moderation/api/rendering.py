from collections.abc import Mapping
from typing import Any

from pydantic_core import to_json
from rest_framework.renderers import JSONRenderer


class ShapeRenderer(JSONRenderer):
    """Writes a pydantic shape in one pass."""

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        if renderer_context and "response" in renderer_context:
            # A response and its view hold each other, and would keep the shape until a full collection.
            renderer_context["response"].data = None
        return to_json(data)
