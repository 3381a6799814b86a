from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from moderation import access
from moderation.actions import examples
from moderation.actions.communities import ensure_community
from moderation.examples import COMMUNITY
from moderation.views.imports.forms import destinations


@require_POST
def add_examples(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    examples.add_examples(
        user, ensure_community(COMMUNITY, user) if user.is_superuser else destinations(user)[0]
    )
    messages.success(request, "The examples are being scored. You can remove them on the Import page.")
    return redirect("queue")


@require_POST
def remove_examples(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    examples.remove_examples(user, destinations(user))
    messages.success(request, "The examples are gone.")
    return redirect("upload")
