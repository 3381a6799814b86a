from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation.models import Comment, CommentScore, Job
from tests.factories import make_comment, make_thread


def test_a_new_comment_goes_ahead_of_the_backlog_and_leaves_the_others_scored(api, thread, flagged):
    reply = api.post(f"threads/{thread.pk}/comments/", {"id": "c2", "parent_id": "c1", "text": "Calm down"})
    assert (reply.status_code, reply.json()["status"], reply.json()["parent_id"]) == (201, "waiting", "c1")
    assert [job.comment.external_id for job in Job.objects.all()] == ["c2"]
    assert api.get(f"comments/{flagged.pk}/").json()["status"] == "scored"


def test_a_new_comment_takes_as_many_queries_in_a_long_thread_as_in_a_short_one(api, pics):
    api.get("queue/")
    counts = []
    for length in (1, 60):
        thread = make_thread(pics)
        last = [make_comment(thread) for _ in range(length)][-1]
        with CaptureQueriesContext(connection) as queries:
            api.post(f"threads/{thread.pk}/comments/", {"parent_id": last.external_id, "text": "Agreed"})
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_posting_a_comment_twice_stores_it_once(api, thread):
    replies = [api.post(f"threads/{thread.pk}/comments/", {"text": "No id here"}) for _ in range(2)]
    assert [reply.status_code for reply in replies] == [201, 200]
    assert Comment.objects.get().revision == 1


def test_a_comment_joins_a_thread_that_came_from_a_file(api, pics):
    thread = make_thread(pics, source="reddit")
    assert api.post(f"threads/{thread.pk}/comments/", {"text": "Late"}).json()["thread"]["key"] == thread.pk


def test_an_edit_drops_the_old_scores_and_reopens_a_decided_comment(api, thread, flagged):
    api.post(f"comments/{flagged.pk}/decisions/", {"action": "keep"})
    edited = api.post(f"threads/{thread.pk}/comments/", {"id": "c1", "text": "Worse now"}).json()
    assert (edited["author"], edited["status"], edited["toxic"]) == ("ben", "waiting", None)
    assert (edited["queue_state"], edited["reasons"], edited["decision"]) == ("waiting", ["edited"], None)
    assert flagged.earlier_texts.get().text == "You absolute clown"


def test_a_deleted_comment_leaves_the_queue(api, thread, flagged):
    assert api.post(f"threads/{thread.pk}/comments/", {"id": "c1", "deleted": True}).json()["deleted"]
    assert api.get("queue/").json()["results"] == []


def test_a_comment_without_text_is_refused(api, thread):
    reply = api.post(f"threads/{thread.pk}/comments/", {"id": "c9"})
    assert reply.status_code == 400
    assert "no text" in reply.json()["error"]["message"]


def test_a_comment_is_found_by_the_platforms_id(api, thread, flagged):
    make_comment(thread)
    assert [each["key"] for each in api.walk(f"threads/{thread.pk}/comments/?id=c1")] == [flagged.pk]


def test_an_explanation_is_asked_for_and_then_counts_in_code_points(api, thread):
    text = "👩🏽‍🚒🎉 you absolute clown\r\nbye"
    comment = make_comment(thread, text, scores={"toxic": 0.999})
    assert api.get(f"comments/{comment.pk}/explanation/").json()["status"] == "waiting"
    assert Job.objects.get().kind == Job.Kind.EXPLAIN

    CommentScore.objects.update(explanation={"toxic": [[19, 24, 0.62]], "spam": [[6, 9, 0.1]]})
    given = api.get(f"comments/{comment.pk}/explanation/").json()
    assert (given["status"], given["explanation"]) == ("explained", {"toxic": [[19, 24, 0.62]]})
    assert given["text"][19:24] == "clown"


def test_a_comment_with_no_flag_has_nothing_to_wait_for(api, thread):
    given = api.get(f"comments/{make_comment(thread, scores={}).pk}/explanation/").json()
    assert (given["status"], given["explanation"]) == ("explained", {})
    assert not Job.objects.exists()
