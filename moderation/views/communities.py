from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from moderation import access
from moderation.actions.communities import ensure_community
from moderation.models import Community, Role


class CommunityForm(forms.Form):
    name = forms.CharField(
        max_length=200, help_text="Imports and the API find the community by this name, so it cannot change."
    )

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Community.objects.filter(name=name).exists():
            raise forms.ValidationError("A community has that name already.")
        return name


def communities(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    form = CommunityForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        access.require_site_admin(user)
    if form.is_valid():
        community = ensure_community(form.cleaned_data["name"], user)
        messages.success(request, f"{community} is ready, with starting rules that you can rewrite below.")
        return redirect("community_settings", community.pk)
    roles = {each.community_id: Role(each.role).label for each in user.memberships.all()}
    rows = [
        (community, "Site admin" if user.is_superuser else roles[community.pk])
        for community in access.communities(user)
    ]
    return render(request, "team/communities.html", {"rows": rows, "form": form})
