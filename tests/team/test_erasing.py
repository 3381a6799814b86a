import base64
from io import BytesIO
from pathlib import Path

import PIL.Image
import pytest
from django.apps import apps
from django.db import connection

from ml.conversation import Thread as ThreadShape
from moderation.actions.community_settings import set_intake
from moderation.actions.decisions import decide
from moderation.actions.labels import set_labels
from moderation.actions.notes import add_note
from moderation.actions.threads import store_threads
from moderation.models import (
    Case,
    Comment,
    CommentState,
    Decision,
    Erasure,
    Image,
    Label,
    Report,
    Thread,
    ThreadState,
)
from moderation.queries.search import matching
from moderation.tasks import scrubbing
from tests.factories import make_community, score_comment

# Everything that must go holds this word.
SECRET = "zanzibar"
AUTHOR = f"{SECRET}_fan"


def picture(colour):
    PIL.Image.new("RGB", (8, 8), colour).save(content := BytesIO(), "PNG")
    return "data:image/png;base64," + base64.b64encode(content.getvalue()).decode()


def thread_saying(text, **fields):
    comments = [
        {"id": "theirs", "author": AUTHOR, "text": text, "images": [picture("red"), picture("blue")]},
        {"id": "reply", "parent_id": "theirs", "author": "ben", "text": "Why?", "images": [picture("blue")]},
        {"id": "undecided", "author": AUTHOR, "text": f"More {SECRET}"},
    ]
    post = {"id": "t1", "author": AUTHOR, "title": SECRET, "url": f"https://example.com/{SECRET}"}
    return ThreadShape(**post | fields, images=[picture("green")], comments=comments)


@pytest.fixture
def thread(community, admin):
    for text in (f"First {SECRET}", f"Edited {SECRET}"):
        store_threads([thread_saying(text, created_at="2026-11-01T09:30:00Z")], community=community)
    theirs, reply, undecided = Comment.objects.order_by("position")
    ThreadState.objects.create(thread=theirs.thread, revision=1, value=SECRET.encode())
    for comment in (theirs, reply, undecided):
        score_comment(comment, toxic=0.99)
        CommentState.objects.create(comment=comment, revision=1, value=SECRET.encode())
    decide(admin, [theirs], Decision.Verdict.REMOVE, community.rules.first(), f"Said {SECRET}")
    decide(admin, [reply], Decision.Verdict.KEEP)
    set_labels(admin, theirs, {"toxic": True})
    Report.objects.create(comment=theirs, key="1", reporter="ben", reason=f"Said {SECRET}")
    Report.objects.create(comment=reply, key="2", reporter=AUTHOR, reason=SECRET)
    return theirs.thread


@pytest.fixture
def erase(admin, as_user, community, django_capture_on_commit_callbacks):
    def post(thread=None, confirmation="erase"):
        url = (
            f"/threads/{thread.pk}/erase/"
            if thread
            else f"/author/erase/?community={community.pk}&name={AUTHOR}"
        )
        with django_capture_on_commit_callbacks(execute=True):
            return as_user(admin).post(url, {"confirmation": confirmation})

    return post


def tables_holding_the_secret():
    def text(value):
        return str(bytes(value) if isinstance(value, memoryview) else value)

    return {
        model.__name__
        for model in apps.get_models()
        for row in model._default_manager.values_list()
        if any(SECRET in text(value) for value in row)
    }


def stored_files(settings):
    return [path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()]


def test_nothing_is_erased_without_the_typed_word(thread, erase):
    for target in (thread, None):
        assert "Nothing was erased" in erase(target, "yes").text
    assert tables_holding_the_secret() >= {"Thread", "Comment", "EarlierText", "CommentState", "Decision"}


def test_an_erased_thread_leaves_no_word_image_or_label(thread, erase, settings, community):
    erase(thread)
    assert not tables_holding_the_secret()
    assert not stored_files(settings)
    assert not Label.objects.exists()
    assert community.audit_entries.filter(action="erased.thread").exists()


def test_an_erased_author_leaves_no_word_or_name_anywhere(thread, erase, admin, community):
    add_note(admin, community, AUTHOR, "Warned twice")
    set_intake(admin, community, [], [AUTHOR], False)
    erase()
    assert not tables_holding_the_secret()
    assert not Comment.objects.filter(matching(SECRET)).exists()
    assert not Label.objects.exists()


def test_erasing_an_author_spares_replies_with_their_images_and_decisions(thread, erase, settings):
    erase()
    reply = Comment.objects.get(external_id="reply")
    assert (reply.text, reply.item.state, reply.scoring) == ("Why?", "kept", Comment.Scoring.WAITING)
    assert list(Image.objects.all()) == [reply.attachments.get().image]
    assert len(stored_files(settings)) == 2
    assert Case.objects.get().waiting == 0


def test_the_same_name_in_another_community_is_untouched(thread, erase):
    store_threads([thread_saying("Hello")], community=(elsewhere := make_community()))
    erase()
    assert Comment.objects.filter(thread__community=elsewhere, author=AUTHOR).count() == 2
    assert Image.objects.count() == 3


@pytest.mark.parametrize("whole_thread", [True, False])
def test_importing_again_brings_nothing_back(whole_thread, thread, erase, community):
    erase(thread if whole_thread else None)
    store_threads([thread_saying(SECRET)], community=community)
    assert not tables_holding_the_secret()
    assert Image.objects.count() == (0 if whole_thread else 1)


def test_what_an_erased_author_writes_later_is_still_moderated(thread, erase, community):
    erase()
    store_threads(
        [ThreadShape(id="t1", comments=[{"author": AUTHOR, "text": "Back again"}])], community=community
    )
    assert Comment.objects.get(author=AUTHOR).text == "Back again"


def test_another_forums_thread_of_the_same_id_still_loads(thread, erase, community):
    erase(thread)
    store_threads(
        [thread_saying("Hello", title="Other", created_at="2020-01-01T00:00:00Z")], community=community
    )
    assert Thread.objects.get().title == "Other"


def test_the_worker_clears_erased_words_out_of_the_search_index(transactional_db, thread, erase, run_tasks):
    erase()
    scrubbing.wake_overdue()
    run_tasks("imports")
    assert not Erasure.objects.filter(scrubbed=False).exists()
    if connection.vendor == "sqlite":
        blocks = connection.cursor().execute("SELECT block FROM comment_search_data").fetchall()
        index = b"".join(block for (block,) in blocks)
        assert b"why" in index
        assert SECRET.encode() not in index
