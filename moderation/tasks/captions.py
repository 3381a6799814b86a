"""Says in words what the model sees in each image."""

import logging

from django.db.models import QuerySet

from moderation.models import Image
from moderation.tasks.heartbeat import watched
from moderation.tasks.scorer import loaded_scorer

log = logging.getLogger(__name__)

# Tried again only after a restart.
tried: set[int] = set()


def uncaptioned() -> QuerySet[Image]:
    return Image.objects.filter(caption="").exclude(pk__in=tried)


def caption_image() -> bool:
    if not (image := uncaptioned().order_by("-pk").first()):
        return False
    try:
        with image.file.open("rb") as file, watched():
            caption = loaded_scorer().caption(file.read())
    except Exception:
        log.exception("Image %d could not be captioned.", image.pk)
        caption = ""
    if caption:
        Image.objects.filter(pk=image.pk).update(caption=caption)
    else:
        tried.add(image.pk)
    return True
