"""Run on a stored site, in a process of its own: uses it as its admin would."""

from django.test import Client

from moderation.models import Comment, Image, ModelVersion
from moderation.tasks.adapters import load_adapter
from tests.support.stack import ADMIN

client = Client(SERVER_NAME="localhost")
assert client.post("/login/", ADMIN).status_code == 302

rude = Comment.objects.get(thread__external_id="first", external_id="c1")
assert rude.score.toxic > 0.5 and rude.score.explanation["toxic"]
page = client.get(f"/threads/{rude.thread_id}/?comment={rude.pk}").content.decode()
assert "Which trail did you take? 🥾" in page and "Second time" in page

version = ModelVersion.objects.get(active=True)
assert load_adapter(str(version.file)).version == version.name
for path in ("/", f"/images/{Image.objects.get().pk}/", f"/models/{version.pk}/", "/audit/", "/connections/"):
    assert client.get(path).status_code == 200, path
