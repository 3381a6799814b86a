import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from rest_framework.test import APIClient

from moderation.actions.tokens import create_token
from moderation.models import Role, Webhook
from tests.factories import make_comment, make_community, make_thread


class Api(APIClient):
    default_format = "json"

    def __init__(self, secret):
        super().__init__(enforce_csrf_checks=True)
        self.credentials(HTTP_AUTHORIZATION=f"Bearer {secret}")

    def generic(self, method, path, *args, **kwargs):
        return super().generic(method, path if "/api/v1/" in path else f"/api/v1/{path}", *args, **kwargs)

    def send(self, path, body, content_type="application/json"):
        return self.generic("POST", path, body, content_type)

    def walk(self, path, key="results"):
        while path:
            page = self.get(path).json()
            yield from page[key]
            path = page["next"]


def api_for(role, *communities):
    return Api(create_token(None, "site", role, communities))


@pytest.fixture
def pics(db):
    return make_community("pics")


@pytest.fixture
def api(pics):
    return api_for(Role.MODERATOR, pics)


@pytest.fixture
def thread(pics):
    return make_thread(pics, external_id="t1")


@pytest.fixture
def flagged(thread):
    return make_comment(thread, "You absolute clown", external_id="c1", scores={"toxic": 0.999})


class Receiver(HTTPServer):
    """A platform's end of a webhook, on loopback."""

    status = 204

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.requests = []
        self.accepted = []


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.headers, body))
        if self.server.status < 300:
            self.server.accepted.append(json.loads(body))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_NETWORKS = ["127.0.0.1/32"]
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def webhook(pics, receiver):
    return Webhook.objects.create(community=pics, url=receiver.url, events=Webhook.Event.values)
