"""Cursors hold the last row's sort key, so rows that come and go between pages shift nothing.

The framework's cursors count an offset among equal values, and the queue has many equal values.
"""

from collections.abc import Sequence
from typing import Any

from django.core import signing
from django.db.models import Model, Q, QuerySet
from pydantic import Field
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from ml.conversation import Shape, Text
from moderation.api.errors import Invalid


class Paging(Shape):
    cursor: Text = Field("", description="Comes in `next`; never make one.")
    limit: int = Field(100, ge=1, le=500)


class Page(Shape):
    next: str | None = Field(description="The address of the next page, or null on the last.")


def page_of[Row: Model](
    request: Request,
    wanted: QuerySet[Any],
    load: QuerySet[Row],
    paging: Paging,
    order: Sequence[str] = ("pk",),
) -> tuple[list[Row], str | None]:
    """`order` names columns that are never null, ending with the key.

    The keys come from `wanted`, through an index alone, and only then the page's rows from `load`.
    """
    salt = f"{request.path} {order}"
    if paging.cursor:
        try:
            wanted = wanted.filter(_after(order, signing.loads(paging.cursor, salt=salt)))
        except signing.BadSignature:
            raise Invalid(("cursor", "This list gave no such cursor. Start again without one.")) from None
    columns = [column.lstrip("-") for column in order]
    found = list(wanted.order_by(*order).values_list(*columns)[: paging.limit + 1])
    keys = [values[-1] for values in found[: paging.limit]]
    loaded = {row.pk: row for row in load.filter(pk__in=keys)}
    rows = [loaded[key] for key in keys if key in loaded]
    if len(found) <= paging.limit:
        return rows, None
    cursor = signing.dumps([str(value) for value in found[-2]], salt=salt)
    return rows, replace_query_param(request.build_absolute_uri(), "cursor", cursor)


def _after(order: Sequence[str], values: Sequence[Any]) -> Q:
    column, beyond = order[0].lstrip("-"), "lt" if order[0].startswith("-") else "gt"
    past = Q(**{f"{column}__{beyond}": values[0]})
    if len(order) == 1:
        return past
    # The plain bound comes first so that the index is entered at the cursor.
    return Q(**{f"{column}__{beyond}e": values[0]}) & (past | _after(order[1:], values[1:]))
