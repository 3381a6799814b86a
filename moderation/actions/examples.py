from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from moderation.actions.audit import record
from moderation.actions.images import delete_unused_images
from moderation.actions.threads import store_threads
from moderation.examples import example_threads, open_photo
from moderation.models import Attachment, Community, Thread


def add_examples(user: User, community: Community) -> None:
    store_threads(
        example_threads(),
        community=community,
        actor=user,
        origin="the examples",
        open_image=open_photo,
        examples=True,
    )


@transaction.atomic
def remove_examples(user: User, communities: QuerySet[Community]) -> None:
    examples = Thread.objects.filter(is_example=True, community__in=communities)
    for community in Community.objects.filter(pk__in=examples.values("community")):
        record(user, community, "examples.removed", "Removed the example threads")
    images = list(Attachment.objects.filter(thread__in=examples).values_list("image", flat=True))
    examples.delete()
    delete_unused_images(images)
