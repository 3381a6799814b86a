"""One webhook: its address, its secret and what became of each event."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from moderation import access, network
from moderation.actions import webhooks
from moderation.models import Delivery, Role, Webhook
from moderation.queries.connections import webhooks_with_counts

PAGE_SIZE = 50


class WebhookForm(forms.Form):
    # Not a URLField, which refuses the one-word host names that containers have.
    url = forms.CharField(label="Address", max_length=2000, widget=forms.URLInput)
    events = forms.MultipleChoiceField(
        label="Send",
        choices=Webhook.Event.choices,
        initial=Webhook.Event.values,
        widget=forms.CheckboxSelectMultiple,
    )

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        try:
            network.check_url(url, allowed=settings.WEBHOOK_NETWORKS)
        except network.NetworkError as error:
            raise forms.ValidationError(str(error)) from None
        return url


class DeliveryFilter(forms.Form):
    state = forms.ChoiceField(choices=Delivery.State.choices, required=False)
    before = forms.IntegerField(required=False)


def _webhook(request: HttpRequest, pk: int) -> Webhook:
    return access.owned(access.signed_in(request), webhooks_with_counts(), pk, Role.ADMIN)


@never_cache
def webhook(request: HttpRequest, pk: int) -> HttpResponse:
    found = _webhook(request, pk)
    form = WebhookForm(request.POST or None, initial={"url": found.url, "events": found.events})
    if form.is_valid():
        webhooks.change_webhook(access.signed_in(request), found, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("webhook", pk)

    shown = DeliveryFilter(request.GET)
    if not shown.is_valid():
        raise BadRequest
    state, before = shown.cleaned_data["state"], shown.cleaned_data["before"]
    rows = found.deliveries.filter(pk__lt=before) if before else found.deliveries.all()
    # One indexed read a state: no index holds a webhook's deliveries of all states in order.
    latest = [
        delivery
        for each in ([state] if state else Delivery.State.values)
        for delivery in rows.filter(state=each).order_by("-pk")[: PAGE_SIZE + 1]
    ]
    deliveries = sorted(latest, key=lambda delivery: -delivery.pk)[:PAGE_SIZE]
    context = {
        "webhook": found,
        "form": form,
        "state": state,
        "deliveries": deliveries,
        "newest": f"?state={state}" if before else "",
        "older": f"?state={state}&before={deliveries[-1].pk}" if len(latest) > PAGE_SIZE else "",
    }
    return render(request, "connections/webhook.html", context)


@require_POST
def remove_webhook(request: HttpRequest, pk: int) -> HttpResponse:
    webhooks.remove_webhook(access.signed_in(request), _webhook(request, pk))
    messages.success(request, "The webhook is removed.")
    return redirect("connections")


@require_POST
def replace_secret(request: HttpRequest, pk: int) -> HttpResponse:
    webhooks.replace_secret(access.signed_in(request), _webhook(request, pk))
    messages.success(request, "Events are now signed with a new secret. Give it to the receiver.")
    return redirect("webhook", pk)


@require_POST
def resend_undelivered(request: HttpRequest, pk: int) -> HttpResponse:
    return _resent(request, pk, webhooks.resend_undelivered(access.signed_in(request), _webhook(request, pk)))


@require_POST
def resend(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    delivery = access.owned(user, Delivery.objects.all(), pk, Role.ADMIN, via="webhook__community")
    return _resent(request, delivery.webhook_id, webhooks.resend(user, delivery))


def _resent(request: HttpRequest, webhook_id: int, count: int) -> HttpResponse:
    messages.success(request, f"Sending {count:,} event{'' if count == 1 else 's'} again.")
    return redirect("webhook", webhook_id)
