from django.contrib.auth.models import User

from moderation.models import Preference


def set_blur_all_images(user: User, blur: bool) -> None:
    Preference.objects.update_or_create(user=user, defaults={"blur_all_images": blur})
