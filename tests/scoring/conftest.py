import pytest

from ml.conversation import Comment, Thread
from moderation.actions.threads import store_threads
from moderation.models import Thread as ThreadRow
from moderation.tasks import slices
from moderation.tasks.heartbeat import Pulse

INSULT = "You are a stupid, worthless idiot and everyone hates you."


def post(*comments, live=False, open_image=None, **fields):
    """Stores a thread, or adds to it. Each comment is (id, parent's id, text)."""
    comments = [Comment(id=name, parent_id=parent, text=text) for name, parent, text in comments]
    thread = Thread(
        **{"id": "t", "title": "Which boots for a wet mountain trail?", **fields}, comments=comments
    )
    return ThreadRow.objects.get(pk=store_threads([thread], live=live, open_image=open_image).thread_ids[0])


class Spy:
    """Watches the real scorer: `calls` lists the comments that each call had to read."""

    def __init__(self, score):
        self.score, self.calls = score, []
        self.meanwhile = lambda unread: None

    def __call__(self, threads, open_image=None, known=None, **options):
        pairs = zip(threads, known or [{}] * len(threads), strict=True)
        unread = [
            comment for thread, states in pairs for comment in thread.comments if comment.id not in states
        ]
        if unread:
            self.calls.append([comment.id for comment in unread])
            self.meanwhile(unread)
        return self.score(threads, open_image, known, **options)

    @property
    def read(self):
        return [name for call in self.calls for name in call]


@pytest.fixture
def spy(db, scorer, monkeypatch):
    monkeypatch.setattr(scorer, "score", watcher := Spy(scorer.score))
    # Small slices of a fixed size, so that a few comments make many slices on any machine.
    monkeypatch.setattr(slices.Pace, "weight", 500)
    monkeypatch.setattr("moderation.tasks.scoring.TURN_SECONDS", 3600)
    monkeypatch.setattr("moderation.tasks.scoring.pulse", Pulse())
    return watcher
