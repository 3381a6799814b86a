"""A community's team."""

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from moderation import access
from moderation.actions import invitations, members
from moderation.models import Invitation, Membership, Role
from moderation.queries import people
from moderation.views.links import show_link


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        choices=Role.choices, coerce=lambda value: Role(int(value)), initial=Role.MODERATOR
    )


class InvitationForm(RoleForm):
    meant_for = forms.CharField(label="For whom", max_length=100, required=False)


def team(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    posted = request.method == "POST"
    community = access.community(user, pk, Role.ADMIN if posted else Role.VIEWER)
    form = InvitationForm(request.POST if posted else None)
    if form.is_valid():
        path = invitations.invite(user, community, **form.cleaned_data)
        return show_link(request, path, back=request.path, community=community, **form.cleaned_data)
    context = {
        "community": community,
        "form": form,
        "is_admin": access.may(user, pk, Role.ADMIN),
        "members": people.members(community),
        "resettable": set(people.resettable_by(user).values_list("pk", flat=True)),
        "invitations": Invitation.unexpired().filter(community=community).order_by("pk"),
        "roles": Role.choices,
    }
    return render(request, "team/members.html", context)


@require_POST
def change_member(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    membership = access.owned(user, Membership.objects.filter(user__token__isnull=True), pk, Role.ADMIN)
    form = RoleForm(request.POST)
    try:
        if "remove" in request.POST:
            members.remove_member(user, membership)
            messages.success(request, f"{membership.user} is off the team. Their decisions stay.")
        elif form.is_valid():
            members.change_role(user, membership, form.cleaned_data["role"])
            messages.success(
                request, f"{membership.user}'s role is now {membership.get_role_display().lower()}."
            )
        else:
            raise BadRequest
    except ValidationError as refusal:
        messages.error(request, refusal.message)
    if access.may(user, membership.community_id, Role.VIEWER):
        return redirect("team", membership.community_id)
    return redirect("communities")


@require_POST
def withdraw_invitation(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    invitation = access.owned(user, Invitation.objects.all(), pk, Role.ADMIN)
    invitations.withdraw_invitation(user, invitation)
    messages.success(request, "That link no longer works.")
    return redirect(reverse("team", args=[invitation.community_id]) if invitation.community_id else "people")
