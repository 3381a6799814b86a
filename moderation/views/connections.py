"""API tokens, and the list of webhooks."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from moderation import access
from moderation.actions import tokens, webhooks
from moderation.models import Community, Role, Token
from moderation.queries.connections import live_tokens, webhooks_with_counts
from moderation.views.members import RoleForm
from moderation.views.webhooks import WebhookForm


class TokenForm(RoleForm):
    name = forms.CharField(max_length=100, help_text="Its decisions and labels carry this name.")
    communities = forms.ModelMultipleChoiceField(
        Community.objects.none(), widget=forms.CheckboxSelectMultiple, required=False
    )
    site_wide = forms.BooleanField(
        label="Every community, now and later",
        help_text="For the admin role only. Posting to a new community creates it.",
        required=False,
    )
    field_order = ["name", "role"]

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, prefix="token")
        self.fields["role"].help_text = "A viewer reads. A moderator also posts, reports, decides and labels."
        _offer(self, "communities", access.communities(user, Role.ADMIN))
        if not user.is_superuser:
            del self.fields["site_wide"]

    def clean(self) -> None:
        chosen, site_wide = self.cleaned_data.get("communities"), self.cleaned_data.pop("site_wide", False)
        if site_wide and (chosen or self.cleaned_data.get("role") != Role.ADMIN):
            self.add_error("site_wide", "A site-wide token needs the admin role, and no community ticked.")
        elif not site_wide and not chosen and "communities" not in self.errors:
            self.add_error("communities", "Choose at least one community.")


class NewWebhookForm(WebhookForm):
    community = forms.ModelChoiceField(Community.objects.none(), empty_label=None)
    field_order = ["community"]

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, prefix="webhook")
        _offer(self, "community", access.communities(user, Role.ADMIN))


def _offer(form: forms.Form, name: str, communities: QuerySet[Community]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ModelChoiceField)
    field.queryset = communities


def _tokens_of(user: User) -> QuerySet[Token]:
    return live_tokens(access.communities(user, Role.ADMIN), site_wide=user.is_superuser)


@never_cache
def connections(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    token_form = TokenForm(user, request.POST if "make_token" in request.POST else None)
    webhook_form = NewWebhookForm(user, request.POST if "add_webhook" in request.POST else None)
    if token_form.is_valid():
        secret = tokens.create_token(user, **token_form.cleaned_data)
        return render(request, "connections/new_token.html", {"secret": secret, **token_form.cleaned_data})
    if webhook_form.is_valid():
        webhook = webhooks.add_webhook(user, **webhook_form.cleaned_data)
        messages.success(request, "Webhook added. Give its signing secret to the receiver.")
        return redirect("webhook", webhook.pk)
    context = {
        "has_communities": access.communities(user, Role.ADMIN).exists(),
        "tokens": _tokens_of(user),
        "webhooks": access.visible(user, webhooks_with_counts(), Role.ADMIN),
        "token_form": token_form,
        "webhook_form": webhook_form,
    }
    return render(request, "connections/connections.html", context)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    token = get_object_or_404(_tokens_of(user), pk=pk)
    tokens.revoke_token(user, token, list(access.communities(user, Role.ADMIN)))
    messages.success(request, f"The token “{token.name}” no longer works in your communities.")
    return redirect("connections")
