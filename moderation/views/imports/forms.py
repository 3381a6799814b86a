from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import QueryDict

from moderation import access
from moderation.actions.communities import DEFAULT_NAME, ensure_community
from moderation.importers import limits
from moderation.importers.tables.names import FIELDS
from moderation.models import Community, Role, Upload


def destinations(user: User) -> QuerySet[Community]:
    """The communities that the user may import into."""
    found = access.communities(user, Role.MODERATOR)
    if not (user.is_superuser or found.exists()):
        raise PermissionDenied("Importing needs the moderator role in a community.")
    return found


class DestinationForm(forms.Form):
    community = forms.ModelChoiceField(Community.objects.none(), label="Import into", empty_label=None)
    new_community = forms.CharField(
        label="Or into a new community", max_length=limits.COMMUNITY_LENGTH, required=False
    )

    def __init__(self, user: User, *args: Any, unnamed: str = DEFAULT_NAME, **kwargs: Any) -> None:
        """`unnamed` says where threads go if a site admin chooses no community."""
        super().__init__(*args, **kwargs)
        self.user = user
        choice: Any = self.fields["community"]
        choice.required, choice.empty_label = (False, unnamed) if user.is_superuser else (True, None)
        choice.queryset = destinations(user)
        if not user.is_superuser:
            del self.fields["new_community"]

    def destination(self) -> Community | None:
        if name := self.cleaned_data.get("new_community"):
            return ensure_community(name, self.user)
        chosen: Community | None = self.cleaned_data["community"]
        return chosen


class ConfirmForm(DestinationForm):
    fetch_images = forms.BooleanField(required=False)


class CorrectionForm(forms.Form):
    only = forms.CharField(
        label="Keep only these communities", required=False, help_text="Their names, with commas between."
    )
    dates = forms.ChoiceField(
        label="01/02/2026 means",
        required=False,
        choices=[
            ("", "What the other dates show"),
            ("day-first", "1 February"),
            ("month-first", "January 2"),
        ],
    )

    def __init__(self, upload: Upload, posted: QueryDict | None) -> None:
        super().__init__(posted, initial={"only": ", ".join(upload.only), "dates": upload.dates})
        self.upload, self.tables = upload, upload.preview.get("tables", [])
        for number, table in enumerate(self.tables):
            choices = [("", "—"), *((header, header) for header in table["headers"])]
            for name, label in FIELDS.items():
                self.fields[f"{number}-{name}"] = forms.ChoiceField(
                    label=label, choices=choices, required=False, initial=table["mapping"].get(name, "")
                )

    def table_fields(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (table["name"], [self[f"{number}-{name}"] for name in FIELDS])
            for number, table in enumerate(self.tables)
        ]

    def columns(self) -> dict[str, dict[str, str]]:
        columns = {}
        for table, fields in self.table_fields():
            picked = {field.data for field in fields if field.name in self.changed_data}
            # A column that the user has just picked leaves the field that had it before.
            kept = [field for field in fields if field.name in self.changed_data or field.data not in picked]
            chosen = {field.name.partition("-")[2]: self.cleaned_data[field.name] for field in kept}
            columns[table] = dict.fromkeys(FIELDS, "") | chosen
        return columns

    def communities(self) -> list[str]:
        return [name.strip() for name in self.cleaned_data["only"].split(",") if name.strip()]
