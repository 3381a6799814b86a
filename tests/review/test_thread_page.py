import re

from ml import conversation
from moderation.actions.threads import store_threads
from moderation.models import Comment, Job, ScoringFailure
from moderation.views.review.thread import COMMENTS_A_PAGE
from tests.factories import attach_image, make_comment, make_thread, score_thread
from tests.review.support import OFF_TOPIC, TOXIC, listed, shown, words_of


def fill(thread, count, parent_of):
    return Comment.objects.bulk_create(
        Comment(
            thread=thread,
            external_id=str(at),
            parent_external_id=parent_of(at),
            position=at,
            text=f"Text {at}",
        )
        for at in range(count)
    )


def details(client, comment):
    return client.get(f"/comments/{comment.pk}/details/?forecast")


def test_replies_stand_under_their_parents_and_a_missing_parent_is_named(client, thread):
    first, second = make_comment(thread), make_comment(thread)
    reply, orphan = make_comment(parent=first), make_comment(thread)
    Comment.objects.filter(pk=orphan.pk).update(parent_external_id="gone")
    page = client.get(f"/threads/{thread.pk}/")
    assert shown(page) == [first.pk, reply.pk, second.pk, orphan.pk]
    assert words_of(page).count("Its parent is missing.") == 1 and "time unknown" in words_of(page)


def test_a_flag_shows_its_probability_words_level_targets_and_what_it_was_judged_against(client, thread):
    scores = {
        **OFF_TOPIC,
        "harm": 2,
        "targets": {"religion": 0.98},
        "explanation": {"off_topic": [[0, 3, 0.05], [4, 9, 0.6], [10, 12, -0.7]], "harm": [], "religion": []},
        "context": {"off_topic": {"post": 0.6, "image": 0.3, "chain": 0.1}},
    }
    page = words_of(details(client, make_comment(thread, "The match is on", scores=scores)))
    assert "Off topic 99% match Judged against: the post 60%, the image 30%, the reply chain 10%" in page
    assert "Harm level 2" in page and "Religion 98%" in page
    assert not Job.objects.exists()


def test_missing_words_are_asked_of_the_worker(client, thread):
    comment = make_comment(thread, scores=TOXIC)
    assert "data-pending" in details(client, comment).text
    assert Job.objects.get().comment == comment


def test_what_could_not_be_judged_is_never_shown_as_zero(client, thread):
    nothing = dict.fromkeys(
        ["derailed", "off_topic", "new_topic", "spam", "toxic", "harm_levels", "forecast"]
    )
    wordless = words_of(details(client, make_comment(thread, "🙏", scores=nothing)))
    assert "Not scored" in wordless and "%" not in wordless
    picture = words_of(details(client, make_comment(thread, "", scores=nothing | {"off_topic": 0.2})))
    assert "Scored for topic only" in picture and "Off topic20%" in picture and "Toxicnot judged" in picture
    no_post = words_of(details(client, make_comment(thread, scores={"off_topic": None})))
    assert "Off topicnot judged" in no_post


def test_a_comment_the_worker_failed_on_is_no_accusation(client, thread):
    failed = make_comment(thread, "Lovely photo", scoring=Comment.Scoring.FAILED)
    ScoringFailure.objects.create(comment=failed, reason="The worker stopped while reading it.")
    make_comment(thread, "Not reached yet")
    page = words_of(client.get(f"/threads/{thread.pk}/"))
    assert "Scoring failed" in page and "Waiting for scores" in page and "The worker stopped" in page
    assert listed(client) == []


def test_the_forecast_follows_the_branch_through_a_comment_and_its_longest_line_of_replies(client, thread):
    def reply(parent, chance, **fields):
        scores = {"forecast": {"1": chance, "3": chance + 0.01, "5": chance + 0.02}}
        return make_comment(thread, parent=parent, scores=scores, **fields)

    here = reply(reply(None, 0.1), 0.2, author="<a href='//example.com'>%{x}")
    reply(here, 0.9)
    reply(reply(here, 0.3), 0.4)
    one, three, five = details(client, here).context["forecast"]["data"]
    assert (one["y"], three["y"][0], five["y"][0]) == ([0.1, 0.2, 0.3, 0.4], 0.11, 0.12)
    assert one["text"][1] == "&lt;a href='//example.com'&gt;&#37;{x}"


def test_nine_behaviours_have_bars_and_name_the_comments_behind_them(client, thread):
    question = make_comment(thread, "Why that way?", scores={})
    score_thread(thread, 0.8, {"questions": 0.9}, evidence={"questions": [question.external_id, "erased"]})
    page = client.get(f"/threads/{thread.pk}/")
    (bars,) = page.context["bars"]["data"]
    assert len(bars["x"]) == 9 and bars["x"][bars["y"].index("Questions")] == 0.9
    assert "Collaborative 80%" in words_of(page) and "Questions 90% Why that way?" in words_of(page)


def test_images_of_flagged_and_unscored_comments_are_blurred_or_all_by_choice(client, thread):
    attach_image(thread)
    for scores in ({}, TOXIC, None):
        attach_image(thread, make_comment(thread, scores=scores), caption="a knife")

    def blurred():
        page = client.get(f"/threads/{thread.pk}/")
        assert "The model sees: a knife" in page.text
        return [bool(blur) for blur in re.findall(r'class="picture( blurred)?"', page.text)]

    assert blurred() == [False, False, True, True]
    client.post("/queue/blur/", {"blur": "on"})
    assert blurred() == [True] * 4


def test_a_thread_of_ten_thousand_opens_on_the_page_of_the_comment_asked_for(client, thread):
    comments = fill(thread, 10_000, lambda at: str(at - 1) if at % 5 else "")
    page = shown(client.get(f"/threads/{thread.pk}/?comment={comments[7000].pk}"))
    assert comments[7000].pk in page and len(page) == COMMENTS_A_PAGE
    assert shown(client.get(f"/threads/{thread.pk}/?page=99999"))[-1] == comments[-1].pk


def test_a_thread_five_hundred_deep_keeps_its_width_and_says_who_is_answered(client, thread):
    comments = fill(thread, 500, lambda at: str(at - 1) if at else "")
    page = client.get(f"/threads/{thread.pk}/?comment={comments[-1].pk}")
    assert set(re.findall(r"indent-(\d+)", page.text)) == {"6"}
    assert "Level 481. Replying to an unknown author: Text 479" in words_of(page)


def test_a_fold_opens_a_stretch_at_a_time_and_only_in_its_own_thread(client, thread):
    comments, other = fill(thread, 40, lambda at: ""), make_comment(make_thread())
    rows = client.get(f"/threads/{thread.pk}/fold/", {"first": comments[0].pk, "last": comments[-1].pk})
    assert len(shown(rows)) == 30 and "10 unflagged comments" in words_of(rows)
    query = {"first": other.pk, "last": other.pk, "comment": other.pk}
    assert not any(
        shown(client.get(f"/threads/{thread.pk}/{part}/", query)) for part in ("fold", "cards", "case")
    )


def test_only_a_web_address_becomes_a_link(client, community):
    thread = make_thread(community, "<b>Bold</b>", url="javascript:alert(1)")
    page = client.get(f"/threads/{thread.pk}/").text
    assert "javascript:" not in page and "<b>Bold" not in page


def test_a_long_threads_remembered_outline_follows_new_and_moved_comments(client, community, monkeypatch):
    def order_after(*comments):
        given = [conversation.Comment(id=name, parent_id=parent, text=name) for name, parent in comments]
        [pk] = store_threads([conversation.Thread(id="t", comments=given)], community=community).thread_ids
        return [Comment.objects.get(pk=each).external_id for each in shown(client.get(f"/threads/{pk}/"))]

    monkeypatch.setattr("moderation.queries.outline.LONG_THREAD", 1)
    assert order_after(("a", ""), ("b", ""), ("c", "b")) == ["a", "b", "c"]
    assert order_after(("c", "a")) == ["a", "c", "b"]
    assert order_after(("d", "a")) == ["a", "c", "d", "b"]
