from collections.abc import Iterable
from functools import partial
from hashlib import sha256

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q

from moderation.importers import pictures
from moderation.models import Image


def store_image(original: bytes) -> Image:
    """Slow for a new image, so call it outside a transaction. Raises pictures.BadImage."""
    as_given = sha256(original).hexdigest()
    if known := Image.objects.filter(Q(digest=as_given) | Q(original_digest=as_given)).first():
        return known
    picture = pictures.clean(original)
    digest = sha256(picture.content).hexdigest()
    fields = {
        "original_digest": as_given,
        "file": save_once(f"images/{digest[:2]}/{digest}.{picture.extension}", picture.content),
        "thumbnail": save_once(f"thumbnails/{digest[:2]}/{digest}.webp", picture.thumbnail),
        "width": picture.width,
        "height": picture.height,
    }
    return Image.objects.get_or_create(digest=digest, defaults=fields)[0]


def save_once(name: str, content: bytes) -> str:
    if default_storage.exists(name):
        if default_storage.size(name) == len(content):
            return name
        default_storage.delete(name)  # half written when a worker died
    return default_storage.save(name, ContentFile(content))


def delete_unused_images(image_ids: Iterable[int]) -> None:
    """Of these images, those that nothing shows any more. The files go once the transaction commits."""
    unused = Image.objects.filter(pk__in=list(image_ids), attachments=None)
    for names in unused.values_list("file", "thumbnail"):
        for name in names:
            transaction.on_commit(partial(default_storage.delete, name))
    unused.delete()
