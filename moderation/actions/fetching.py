"""Fetching the linked images that someone asked for."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from moderation import network
from moderation.actions.images import delete_unused_images, store_image
from moderation.actions.storing.staleness import outdate_branches, outdate_posts
from moderation.importers import limits, pictures
from moderation.models import Attachment, Image
from moderation.wake import wake_scoring

AT_ONCE = 4
LEASE = timedelta(seconds=4 * limits.FETCH_SECONDS)


def unclaimed() -> QuerySet[Attachment]:
    lapsed = Q(claimed_at=None) | Q(claimed_at__lt=timezone.now() - LEASE)
    return Attachment.objects.filter(lapsed, wanted=True)


def fetch_some() -> int:
    """Tries a few of the wanted images, and says how many there were."""
    candidates = list(unclaimed().select_related("thread")[:AT_ONCE])
    claimed = [row for row in candidates if unclaimed().filter(pk=row.pk).update(claimed_at=timezone.now())]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        downloads = [pool.submit(download, row.reference) for row in claimed]
    for row, downloaded in zip(claimed, downloads, strict=True):
        try:
            attach(row, store_image(downloaded.result()))
        except (network.NetworkError, pictures.BadImage) as error:
            Attachment.objects.filter(pk=row.pk).update(wanted=False, problem=str(error)[:500])
    return len(candidates)


def download(url: str) -> bytes:
    reply = network.request(
        url,
        headers={"Accept": "image/jpeg, image/png, image/webp, image/gif"},
        seconds=limits.FETCH_SECONDS,
        max_bytes=limits.IMAGE_BYTES,
        redirects=limits.FETCH_REDIRECTS,
        allowed=settings.IMAGE_NETWORKS,
    )
    if reply.status != 200:
        raise network.NetworkError(f"Its host answered with status {reply.status}.")
    if not reply.complete:
        raise pictures.BadImage(pictures.TOO_HEAVY)
    return reply.body


@transaction.atomic
def attach(row: Attachment, image: Image) -> None:
    if not Attachment.objects.filter(pk=row.pk).update(image=image, wanted=False, problem=""):
        delete_unused_images([image.pk])  # erased while it was on its way
        return
    if row.comment_id:
        outdate_branches(row.thread, [row.comment_id])
    else:
        outdate_posts([row.thread_id])
    wake_scoring()
