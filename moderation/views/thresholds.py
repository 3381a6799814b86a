from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ml.conversation import TARGETS
from ml.manifest import read_manifest
from moderation import access
from moderation.actions.community_settings import move_threshold
from moderation.models import Reflagging, Role
from moderation.queries.reasons import MODEL_REASONS, NAMES
from moderation.queries.thresholds import preview, thresholds_for

MEANINGS = {
    "threat": "Threatens or calls for violence.",
    "harm": "Hates a group, or wishes someone harm.",
    "toxic": "Rude, insulting or a personal attack.",
    "spam": "Advertises, or repeats itself.",
    "new_topic": "Turns the thread to another subject.",
    "off_topic": "Has nothing to do with the post.",
    "forecast": "One of the next three replies derails. Puts a thread on the watch list.",
    "collaborative": "People build on each other's ideas. Puts a thread on the collaborative list.",
    "hostile": "Harm level 1. Shown on the comment.",
    **dict.fromkeys(map(str, TARGETS), "A target of hostility. Shown on the comment."),
}


class ThresholdForm(forms.Form):
    name = forms.ChoiceField(choices=[(name, name) for name in MEANINGS])
    percent = forms.FloatField(min_value=0.1, max_value=100)

    def move(self) -> tuple[str, float]:
        return self.cleaned_data["name"], round(self.cleaned_data["percent"] / 100, 3)


def thresholds(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        return save_threshold(request, pk)
    user = access.signed_in(request)
    community = access.community(user, pk)
    current, defaults = thresholds_for(community), read_manifest().thresholds
    rows = [
        {
            "name": name,
            "title": NAMES.get(name, name.capitalize()),
            "meaning": meaning,
            "percent": f"{round(current[name] * 100, 1):g}",
            "default": f"{round(defaults[name] * 100, 1):g}",
            "moved": name in community.thresholds,
            "muted": name in community.muted_reasons,
            "queues": name in MODEL_REASONS,
        }
        for name, meaning in MEANINGS.items()
    ]
    context = {
        "community": community,
        "rows": rows,
        "is_admin": access.may(user, pk, Role.ADMIN),
        "catching_up": Reflagging.objects.filter(community=community).exists(),
    }
    return render(request, "team/thresholds.html", context)


def save_threshold(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.signed_in(request)
    community = access.community(user, pk, Role.ADMIN)
    form = ThresholdForm(request.POST)
    if form.is_valid():
        name, value = form.move()
        move_threshold(user, community, name, None if "reset" in request.POST else value)
        messages.success(request, "Threshold saved. Comments that a person has decided stay as they are.")
    else:
        messages.error(request, "Nothing was changed: a threshold is a number from 0.1 to 100.")
    return redirect("thresholds", pk)


def threshold_preview(request: HttpRequest, pk: int) -> HttpResponse:
    community = access.community(access.signed_in(request), pk)
    form = ThresholdForm(request.GET)
    moved = preview(community, dict([form.move()])) if form.is_valid() else None
    return render(request, "team/_preview.html", {"preview": moved})
