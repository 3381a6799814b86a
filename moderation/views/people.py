"""Accounts across the whole site."""

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from moderation import access
from moderation.actions import accounts, invitations
from moderation.models import Invitation, Role
from moderation.queries.people import people
from moderation.views.links import show_link


class SiteInvitationForm(forms.Form):
    meant_for = forms.CharField(label="For whom", max_length=100, required=False)


def everyone(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    access.require_site_admin(user)
    form = SiteInvitationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        path = invitations.invite(user, None, Role.ADMIN, **form.cleaned_data)
        return show_link(request, path, back=request.path, **form.cleaned_data)
    context = {
        "form": form,
        "people": people().prefetch_related("memberships__community"),
        "invitations": Invitation.unexpired().filter(community=None, created_by__isnull=False).order_by("pk"),
    }
    return render(request, "team/people.html", context)


@require_POST
def change_account(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    access.require_site_admin(user)
    person = access.person(user, pk)
    try:
        match request.POST.get("change"):
            case "suspend" | "restore" as change:
                accounts.set_active(user, person, change == "restore")
                messages.success(
                    request, f"{person} can {'again' if person.is_active else 'no longer'} sign in."
                )
            case "demote":
                accounts.revoke_site_admin(user, person)
                messages.success(request, f"{person} is no longer a site admin.")
            case _:
                raise BadRequest
    except ValidationError as refusal:
        messages.error(request, refusal.message)
    return redirect("people")


@require_POST
def offer_reset(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    person = access.person(user, pk)
    back = reverse("people" if user.is_superuser else "communities")
    return show_link(request, accounts.offer_reset(user, person), back, owner=person)
