import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")

app = Celery("checkrail")
app.config_from_object("django.conf:settings", namespace="CELERY")
# The web server's threads would otherwise each see Celery's unconfigured default app.
app.set_default()
