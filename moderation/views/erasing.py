from django import forms
from django.contrib import messages
from django.core.validators import RegexValidator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from moderation import access
from moderation.actions import erasing
from moderation.models import Role
from moderation.queries import authors
from moderation.views.authors import addressed, author_url


class Confirmation(forms.Form):
    confirmation = forms.CharField(
        label="Type “erase” to confirm",
        validators=[RegexValidator("(?i)^erase$", "Nothing was erased. Type the word erase.")],
        widget=forms.TextInput({"autocomplete": "off"}),
    )


def erase_thread(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    thread = access.thread(user, pk, Role.ADMIN)
    form = Confirmation(request.POST or None)
    if form.is_valid():
        erasing.erase_thread(user, thread)
        messages.success(request, "The thread is erased.")
        return redirect("threads")
    return render(request, "team/erase_thread.html", {"form": form, "thread": thread})


def erase_author(request: HttpRequest) -> HttpResponse:
    community, name, _ = addressed(request, Role.ADMIN)
    form = Confirmation(request.POST or None)
    if form.is_valid():
        erasing.erase_author(access.signed_in(request), community, name)
        messages.success(request, "That author’s content is erased.")
        return redirect("threads")
    context = {
        "form": form,
        "community": community,
        "name": name,
        "comments": authors.comments_by(community, name).count(),
        "posts": authors.posts_by(community, name).count(),
        "back": author_url(community.pk, name),
    }
    return render(request, "team/erase_author.html", context)
