from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from moderation import access
from moderation.actions.accounts import change_password
from moderation.queries.people import has_site_admin

sign_in = LoginView.as_view(
    template_name="accounts/login.html",
    redirect_authenticated_user=True,
    extra_context={"has_site_admin": has_site_admin},
)


@sensitive_post_parameters()
def account(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    form = PasswordChangeForm(user, request.POST or None)
    form.fields["old_password"].widget.attrs["autofocus"] = False
    if form.is_valid():
        change_password(user, form.cleaned_data["new_password1"])
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and you are signed out everywhere else.")
        return redirect("account")
    memberships = user.memberships.select_related("community").order_by("community__name")
    return render(request, "accounts/account.html", {"form": form, "memberships": memberships})
