"""What the review pages read from an address."""

from collections.abc import Iterable

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest

from ml.conversation import TARGETS
from moderation.models import CaseItem
from moderation.queries.queue import Filters
from moderation.queries.reasons import BASES, HARM_NAMES, NAMES
from moderation.views.scope import Scope, scope_of

MOST_KEYS = 900
STATES = [*CaseItem.State.choices, ("all", "All")]


def choices(blank: str, names: Iterable[str]) -> list[tuple[str, str]]:
    return [("", blank), *((name, NAMES[name]) for name in names)]


class FilterForm(forms.Form):
    state = forms.ChoiceField(choices=STATES, required=False)
    reason = forms.ChoiceField(choices=choices("Any reason", BASES), required=False)
    harm = forms.TypedChoiceField(
        label="Harm level",
        choices=[
            ("", "Any harm level"),
            *((level, f"{level} {name}") for level, name in enumerate(HARM_NAMES)),
        ],
        coerce=int,
        empty_value=None,
        required=False,
    )
    target = forms.ChoiceField(choices=choices("Any target", TARGETS), required=False)
    author = forms.CharField(max_length=500, required=False)
    q = forms.CharField(max_length=200, required=False)


def read_filters(request: HttpRequest) -> tuple[Scope, FilterForm, Filters]:
    scope, form = scope_of(request), FilterForm(request.GET)
    if not form.is_valid():
        raise BadRequest(f"The address holds a filter that cannot be used: {', '.join(form.errors)}.")
    given = {name: value for name, value in form.cleaned_data.items() if value not in ("", None)}
    return scope, form, Filters([community.pk for community in scope.shown], **given)


def keys(values: Iterable[str]) -> list[int]:
    given = [value for value in values if value]
    if len(given) > MOST_KEYS or not all(value.isdecimal() and len(value) < 19 for value in given):
        raise BadRequest(f"Expected at most {MOST_KEYS} whole numbers.")
    return [int(value) for value in given]


def key(value: str | None) -> int | None:
    return next(iter(keys([value or ""])), None)
