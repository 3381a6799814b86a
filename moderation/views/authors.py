from collections import Counter

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from ml.conversation import storable
from moderation import access
from moderation.actions import notes
from moderation.models import AuthorNote, Comment, Community, Role
from moderation.queries import authors
from moderation.queries.reasons import is_trusted

PAGE = 25
MOST_COUNTED = 2000


class AuthorAddress(forms.Form):
    """In the query string, since a name may hold any character."""

    community = forms.IntegerField()
    name = forms.CharField(max_length=500, strip=False)
    before = forms.IntegerField(required=False)


class NoteForm(forms.Form):
    text = forms.CharField(
        label="New note", max_length=2000, widget=forms.Textarea({"rows": 3, "dir": "auto"})
    )


def addressed(request: HttpRequest, role: Role) -> tuple[Community, str, int | None]:
    if not (address := AuthorAddress(request.GET)).is_valid():
        raise Http404
    given = address.cleaned_data
    return (
        access.community(access.signed_in(request), given["community"], role),
        given["name"],
        given["before"],
    )


def author_url(community_id: int, name: str) -> str:
    return reverse("author", query={"community": community_id, "name": name})


def author(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    posted = request.method == "POST"
    community, name, before = addressed(request, Role.MODERATOR if posted else Role.VIEWER)
    form = NoteForm({"text": storable(request.POST.get("text"))} if posted else None)
    if form.is_valid():
        notes.add_note(user, community, name, form.cleaned_data["text"])
        return redirect(author_url(community.pk, name))

    comments = authors.comments_by(community, name)
    latest = dict(comments.values_list("pk", "item__state")[:MOST_COUNTED])
    states = Counter(latest.values())
    ids = comments.filter(pk__lt=before).values_list("pk", flat=True) if before else list(latest)
    page = Comment.objects.filter(pk__in=list(ids[: PAGE + 1])).order_by("-pk")
    shown = list(page.select_related("thread", "item__decision__by"))
    context = {
        "community": community,
        "name": name,
        "trusted": is_trusted(community, name),
        "states": dict(states),
        "counted": states.total(),
        "has_more": states.total() == MOST_COUNTED,
        "comments": shown[:PAGE],
        "before": before,
        "older": shown[PAGE - 1].pk if len(shown) > PAGE else None,
        "posts": authors.posts_by(community, name)[:5],
        "notes": authors.notes_on(community, name),
        "form": form,
        "is_moderator": access.may(user, community.pk, Role.MODERATOR),
        "is_admin": access.may(user, community.pk, Role.ADMIN),
    }
    return render(request, "team/author.html", context)


@require_POST
def delete_note(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    note = access.owned(user, AuthorNote.objects.all(), pk, Role.MODERATOR)
    if note.written_by_id != user.pk:
        access.require(user, note.community_id, Role.ADMIN)
    notes.delete_note(user, note)
    messages.success(request, "Note deleted.")
    return redirect(author_url(note.community_id, note.author))
