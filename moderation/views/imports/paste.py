from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from moderation import access
from moderation.actions.threads import store_threads
from moderation.importers import Unreadable, limits, pictures, read_thread
from moderation.importers.identity import digest
from moderation.importers.pasted import pasted_comments
from moderation.views.imports.forms import DestinationForm

EXAMPLE = "ben: Which trail did you take?\n\n  ana: The north one.\n\ncho: What a view!"


class PasteForm(DestinationForm):
    title = forms.CharField(required=False, widget=forms.TextInput({"dir": "auto"}))
    text = forms.CharField(label="Post", required=False, widget=forms.Textarea({"rows": 3, "dir": "auto"}))
    image = forms.FileField(
        required=False,
        help_text="JPEG, PNG, WebP, GIF or HEIC.",
        widget=forms.FileInput({"accept": "image/*,.heic"}),
    )
    comments = forms.CharField(
        strip=False,
        widget=forms.Textarea({"rows": 10, "dir": "auto", "placeholder": EXAMPLE}),
        help_text="Leave an empty line between comments, and indent a reply under what it answers. "
        "Names are optional: give one to every comment, or to none.",
    )
    field_order = ["title", "text", "image", "comments"]

    def clean_image(self) -> bytes:
        file = self.cleaned_data["image"]
        content: bytes = file.read(limits.IMAGE_BYTES + 1) if file else b""
        try:
            if file:
                pictures.decode(content)
        except pictures.BadImage as error:
            raise forms.ValidationError(str(error)) from error
        return content

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        record = {
            "id": digest(given["title"], given["text"], given["comments"], given["image"]),
            "source": "pasted",
            "title": given["title"],
            "text": given["text"],
            "images": ["pasted image"] if given["image"] else [],
            "comments": pasted_comments(given["comments"]),
        }
        try:
            given["thread"], findings = read_thread(record)
        except Unreadable as error:
            raise forms.ValidationError(error.cause) from error
        if findings.skipped:
            self.add_error("comments", findings.problems[0].cause)
        return given


def paste(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    form = PasteForm(user, request.POST, request.FILES) if request.method == "POST" else PasteForm(user)
    if not form.is_valid():
        return render(request, "imports/paste.html", {"form": form})
    stored = store_threads(
        [form.cleaned_data["thread"]],
        community=form.destination(),
        actor=user,
        origin="the paste form",
        open_image=lambda reference: form.cleaned_data["image"],
        live=True,
    )
    if not stored.thread_ids:
        form.add_error(None, stored.problems[0])
        return render(request, "imports/paste.html", {"form": form})
    return redirect("thread", stored.thread_ids[0])
