from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from moderation import access
from moderation.actions.community_settings import set_intake, set_rules
from moderation.models import Community, Role, Rule
from moderation.queries.reasons import MODEL_REASONS, NAMES

RULE_NUMBERS = range(1, 10)
MOST_TRUSTED = 500


class SettingsForm(forms.Form):
    reasons = forms.MultipleChoiceField(
        choices=[(reason, NAMES[reason]) for reason in MODEL_REASONS],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="A reason that is switched off is still scored, but queues nothing.",
    )
    trusted_authors = forms.CharField(
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
        required=False,
        help_text="One name a line, such as your own bots. Only a report can queue their comments.",
    )
    fetch_images = forms.BooleanField(
        label="Fetch linked images",
        required=False,
        help_text="The worker downloads the images that new threads link to, so their hosts see its address.",
    )

    def __init__(self, community: Community, request: HttpRequest) -> None:
        initial = {
            "reasons": [reason for reason in MODEL_REASONS if reason not in community.muted_reasons],
            "trusted_authors": "\n".join(community.trusted_authors),
            "fetch_images": community.fetch_images,
        }
        for rule in community.rules.all():
            initial |= {f"title_{rule.number}": rule.title, f"label_{rule.number}": rule.implied_label}
        super().__init__(request.POST if request.method == "POST" else None, initial=initial)
        for number in RULE_NUMBERS:
            self.fields[f"title_{number}"] = forms.CharField(
                max_length=200,
                required=False,
                widget=forms.TextInput({"aria-label": f"Rule {number}", "dir": "auto"}),
            )
            self.fields[f"label_{number}"] = forms.ChoiceField(
                choices=[("", "Nothing"), *Rule.Implies.choices],
                required=False,
                widget=forms.Select({"aria-label": f"Label that rule {number} implies"}),
            )

    def rule_fields(self) -> list[tuple[int, forms.BoundField, forms.BoundField]]:
        return [(number, self[f"title_{number}"], self[f"label_{number}"]) for number in RULE_NUMBERS]

    def clean_trusted_authors(self) -> set[str]:
        names = {line.strip() for line in self.cleaned_data["trusted_authors"].splitlines()} - {""}
        if len(names) > MOST_TRUSTED:
            raise forms.ValidationError(f"That is {len(names):,} names, and the most is {MOST_TRUSTED}.")
        return names

    def clean(self) -> None:
        if not any(self.cleaned_data.get(f"title_{number}") for number in RULE_NUMBERS):
            raise forms.ValidationError("Keep at least one rule: a comment is always removed under a rule.")


def community_settings(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    community = access.community(user, pk, Role.ADMIN if request.method == "POST" else Role.VIEWER)
    form = SettingsForm(community, request)
    if form.is_valid():
        given = form.cleaned_data
        rules = {number: (given[f"title_{number}"], given[f"label_{number}"]) for number in RULE_NUMBERS}
        muted = set(MODEL_REASONS) - set(given["reasons"])
        with transaction.atomic():
            set_rules(user, community, rules)
            set_intake(user, community, muted, given["trusted_authors"], given["fetch_images"])
        messages.success(request, "Settings saved.")
        return redirect("community_settings", pk)
    context = {"community": community, "form": form, "is_admin": access.may(user, pk, Role.ADMIN)}
    return render(request, "team/settings.html", context)
