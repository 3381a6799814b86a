from ml.conversation import ThreadScores
from moderation.models import Comment, ScoringFailure
from tests.factories import make_comment, make_thread, score_thread


def test_scores_come_in_the_shape_that_the_score_command_prints(api, thread):
    make_comment(thread, external_id="c1", scores={"toxic": 0.999912, "harm": 2, "targets": {"caste": 0.999}})
    score_thread(thread, 0.21)
    given = api.get(f"threads/{thread.pk}/").json()
    printed = ThreadScores.model_validate(given).model_dump(mode="json")
    comment = printed.pop("comments")[0]
    assert printed.items() <= given.items()
    assert comment.items() <= given["comments"][0].items()
    assert (given["status"], given["model"], given["collaborative"]) == ("scored", "test", 0.21)
    assert (comment["flags"], comment["toxic"], comment["harm"]) == (["toxic", "harm", "caste"], 0.9999, 2)


def test_flags_follow_the_communitys_thresholds(api, pics, thread):
    make_comment(thread, scores={"spam": 0.02})
    pics.thresholds = {"spam": 0.015}
    pics.save()
    assert api.get(f"threads/{thread.pk}/").json()["comments"][0]["flags"] == ["spam"]


def test_a_comment_that_could_not_be_scored_shows_as_failed_and_accuses_nobody(api, thread, flagged):
    Comment.objects.update(scoring=Comment.Scoring.FAILED)
    ScoringFailure.objects.create(comment=flagged, reason="The worker stopped.")
    assert api.get(f"threads/{thread.pk}/").json()["status"] == "failed"
    comment = api.get(f"comments/{flagged.pk}/").json()
    assert (comment["failure"], comment["flags"], comment["toxic"]) == ("The worker stopped.", [], None)


def test_a_long_thread_is_read_in_pages(api, thread):
    ids = [make_comment(thread).external_id for _ in range(5)]
    assert [each["id"] for each in api.walk(f"threads/{thread.pk}/?limit=2", "comments")] == ids


def test_threads_are_listed_latest_first_and_found_by_the_platforms_id(api, pics, thread):
    make_thread(pics, external_id="t2")
    assert [each["id"] for each in api.walk("threads/?limit=1")] == ["t2", "t1"]
    assert [each["key"] for each in api.walk("threads/?community=pics&id=t1")] == [thread.pk]
