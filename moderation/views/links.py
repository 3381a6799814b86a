"""The two pages that a one-time link opens, and the page that shows a new link to its maker."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from moderation.actions import accounts, invitations
from moderation.queries.links import live_invitation, live_reset


def show_link(request: HttpRequest, path: str, back: str, **context: object) -> HttpResponse:
    link = request.build_absolute_uri(settings.PUBLIC_URL + path)
    response = render(request, "accounts/link.html", {"link": link, "back": back, **context})
    add_never_cache_headers(response)
    return response


def dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/dead_link.html", status=404)


def enter(request: HttpRequest, user: User, message: str) -> HttpResponse:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    messages.success(request, message)
    return redirect("queue")


@login_not_required
@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if (invitation := live_invitation(secret)) is None:
        return dead_link(request)
    posted = request.method == "POST"
    form: UserCreationForm[User] = UserCreationForm(request.POST if posted else None)
    form.fields["username"].help_text = "Your team sees it beside your decisions. No spaces."
    if posted and (request.user.is_authenticated or form.is_valid()):
        user = request.user if request.user.is_authenticated else form.save(commit=False)
        try:
            invitations.accept_invitation(invitation, user)
        except ValidationError:
            return dead_link(request)
        return enter(request, user, f"Welcome to {invitation.community or 'Checkrail'}, {user}.")
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


@login_not_required
@never_cache
@sensitive_post_parameters()
def reset_password(request: HttpRequest, secret: str) -> HttpResponse:
    if (reset := live_reset(secret)) is None:
        return dead_link(request)
    form = SetPasswordForm(reset.user, request.POST or None)
    if form.is_valid():
        try:
            accounts.reset_password(reset, form.cleaned_data["new_password1"])
        except ValidationError:
            return dead_link(request)
        return enter(request, reset.user, "Your new password is set.")
    return render(request, "accounts/reset.html", {"form": form, "owner": reset.user})
