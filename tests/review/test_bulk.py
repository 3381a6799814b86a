from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation.models import Comment
from tests.factories import make_comment, make_thread
from tests.review.support import SPAM, TOXIC, seen, send, state_of


def covered(client, comments, kind=""):
    reply = client.post("/decisions/preview/", {"comment": [one.pk for one in comments], "kind": kind})
    return {Comment.objects.get(pk=row["value"].split(":")[0]) for row in reply.context["covered"]}


def test_an_authors_preview_holds_their_undecided_comments_in_this_community_alone(client, thread):
    flagged, decided = (make_comment(thread, author="rolf", scores=TOXIC) for _ in range(2))
    calm = make_comment(make_thread(thread.community), author="rolf", scores={})
    make_comment(thread, author="ben", scores=TOXIC)
    make_comment(make_thread(), author="rolf", scores=TOXIC)
    send(client, [decided])
    assert covered(client, [flagged], "author") == {flagged, calm}


def test_comments_without_an_author_are_not_one_persons(client, thread):
    unsigned = [make_comment(thread, author="", scores=TOXIC) for _ in range(2)]
    assert covered(client, unsigned[:1], "author") == set()


def test_near_identical_spam_is_found_across_threads_flagged_or_not(client, thread):
    text = "Earn $500 a day working from home, message me for the details"
    spam = make_comment(thread, text, scores=SPAM)
    reworded = make_comment(make_thread(thread.community), text.replace("working", "typing"), scores=SPAM)
    missed = make_comment(thread, text.upper().replace("500", "900") + "!!", scores={})
    make_comment(thread, "I am working on the details of my route home", scores=SPAM)
    make_comment(make_thread(), text, scores=SPAM)
    assert covered(client, [spam], "similar") == {spam, reworded, missed}


def test_images_without_text_are_not_copies_of_each_other(client, thread):
    first, _ = (make_comment(thread, "", scores=SPAM) for _ in range(2))
    assert covered(client, [first], "similar") == {first}


def test_a_bulk_decision_spares_what_was_decided_since_the_preview_and_is_undone_as_one(client, thread):
    comments = [make_comment(thread, scores=SPAM) for _ in range(3)]
    previewed = [seen(comment) for comment in comments]
    send(client, comments[:1])
    reply = send(client, previewed, "remove").json()
    assert reply["message"] == "Removed: 2 comments. 1 had been decided or edited meanwhile."
    client.post("/decisions/undo/", {"batch": reply["batch"]})
    assert [state_of(comment) for comment in comments] == ["kept", "waiting", "waiting"]


def test_deciding_many_takes_as_many_queries_as_deciding_two(client, thread):
    counts = []
    for size in (2, 20):
        named = [seen(make_comment(thread, scores=SPAM)) for _ in range(size)]
        with CaptureQueriesContext(connection) as queries:
            send(client, named, "remove")
        counts.append(len(queries))
    assert counts[0] == counts[1]
