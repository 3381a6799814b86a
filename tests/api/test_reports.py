from tests.factories import make_comment, score_comment


def test_a_report_queues_a_comment_that_the_models_find_calm(api, thread):
    comment = make_comment(thread)
    reply = api.post(f"comments/{comment.pk}/reports/", {"reporter": "ana", "reason": "My address"})
    assert reply.status_code == 201
    score_comment(comment)
    assert [each["reasons"] for each in api.walk("queue/")] == [["reported"]]


def test_a_report_sent_twice_counts_once(api, flagged):
    path = f"comments/{flagged.pk}/reports/"
    reports = [{"reporter": "ana"}, {"reporter": "ana"}, {"id": "r1"}, {"id": "r1"}, {"id": "r2"}]
    assert [api.post(path, report).status_code for report in reports] == [201, 200, 201, 200, 201]
    assert len(list(api.walk(path))) == 3


def test_a_report_does_not_override_a_moderator(api, flagged):
    api.post(f"comments/{flagged.pk}/decisions/", {"action": "keep"})
    api.post(f"comments/{flagged.pk}/reports/", {"reason": "Rude"})
    assert api.get(f"comments/{flagged.pk}/").json()["queue_state"] == "kept"
