import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

import PIL.Image
import pytest

from tests.support.servers import free_port


@pytest.fixture(scope="session", params=["stack", "compose_stack"])
def either_stack(request):
    return request.getfixturevalue(request.param)


def remarks(count):
    return [f"Pair number {number} kept my feet dry all the way up." for number in range(count)]


def post_lessons(stack, community):
    """Just enough labelled comments to retrain on. Gives the last thread."""
    for number in range(20):
        texts = {f"Cheap boots at shop {number}, order now": True, f"I did trail {number} in May": False}
        texts |= {f"Visit my store for {number} deals": True, f"Mine lasted {number} winters": False}
        comments = [{"text": text, "labels": {"spam": spam}} for text, spam in texts.items()]
        thread = stack.post_thread([], id=f"lesson{number}", community=community, comments=comments)
    return thread


def picture():
    PIL.Image.new("RGB", (64, 48), "steelblue").save(file := BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def community_key(stack, name):
    return stack.value(f"SELECT id FROM moderation_community WHERE name = '{name}'")


def start_import(stack, threads):
    """Uploads and confirms, and gives the upload's key."""
    page = stack.submit("/import/", files={"files": ("threads.json", json.dumps(threads))})
    key = int(page.strip("/").rpartition("/")[2])
    stack.wait_until(lambda: upload_state(stack, key) == "preview", "the preview")
    stack.submit(page, **{"import": "1"})
    return key


def upload_state(stack, key):
    return stack.value(f"SELECT state FROM moderation_upload WHERE id = {key}")


def assert_nothing_lost(stack):
    """Every comment has one current set of scores, or a failure that says why."""
    waiting = "SELECT count(*) FROM moderation_comment WHERE scoring = 0"
    stack.wait_until(lambda: not stack.value(waiting), "the backlog to empty")
    assert not stack.sql("""
        SELECT c.id FROM moderation_comment c
        LEFT JOIN moderation_commentscore score ON score.comment_id = c.id
        LEFT JOIN moderation_commentstate state ON state.comment_id = c.id AND state.revision = c.revision
        LEFT JOIN moderation_scoringfailure failure ON failure.comment_id = c.id
        WHERE (c.scoring = 1 AND (score.comment_id IS NULL OR state.comment_id IS NULL))
           OR (c.scoring = 2 AND failure.comment_id IS NULL)
    """)


class Receiver:
    """A platform's webhook receiver, which is down until it is opened."""

    def __init__(self):
        self.port, self.events, self.server = free_port(), {}, None

    def subscribe(self, stack, community):
        fields = {
            "webhook-community": community_key(stack, community),
            "webhook-url": f"http://127.0.0.1:{self.port}/hook",
            "webhook-events": ["decision.made", "decision.reversed"],
        }
        stack.submit("/connections/", add_webhook="1", **fields)

    def open(self):
        events = self.events

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                events[self.headers["webhook-id"]] = json.loads(
                    self.rfile.read(int(self.headers["Content-Length"]))
                )
                self.send_response(204)
                self.end_headers()

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()


@pytest.fixture
def receiver():
    receiver = Receiver()
    yield receiver
    if receiver.server:
        receiver.server.shutdown()
        receiver.server.server_close()
