from django.conf import settings
from django.db import models


class Preference(models.Model):
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="preference"
    )
    blur_all_images = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Preferences of {self.user}"
