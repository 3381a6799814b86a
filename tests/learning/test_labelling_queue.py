import pytest
from django.urls import reverse

from ml.conversation import CommentScores
from ml.teaching import is_held_out, most_instructive
from moderation.actions.labelling import answer_request, draw_round
from moderation.actions.labels import set_labels
from moderation.models import EarlierText, Label, LabelRequest, Role
from moderation.queries.labelling import choose_round, open_requests
from moderation.queries.misses import Misses, estimate_misses
from moderation.queries.thresholds import thresholds_for
from tests.factories import make_comment, make_community, make_thread, make_user

CLEAN = {"off_topic": False, "new_topic": False, "spam": False, "toxic": False, "harm": 0}


def pool(*chances):
    return [(str(index), CommentScores(id="c", spam=chance)) for index, chance in enumerate(chances)]


def test_doubtful_comments_come_first_then_flagged_ones_and_never_unjudged_ones():
    assert most_instructive(pool(0.01, None, 0.99, 0.52), {"spam": 0.5}, 9) == [3, 2, 0]


def test_picks_are_spread_over_threads():
    same_thread = [("one", scores) for _, scores in pool(0.5, 0.5, 0.5)]
    assert 3 in most_instructive(same_thread + pool(0.48), {"spam": 0.5}, 2)


def test_the_held_out_threads_are_a_quarter_and_never_change():
    assert sum(is_held_out(f"t{number}") for number in range(4000)) == pytest.approx(1000, abs=80)
    assert [number for number in range(20) if is_held_out(f"t{number}")] == [2, 5]


def test_a_round_mixes_doubtful_comments_with_random_unflagged_ones(community):
    thread, at_threshold = make_thread(community), {"spam": thresholds_for(community)["spam"]}
    doubtful = {make_comment(thread, scores=at_threshold).pk for _ in range(15)}
    calm = {make_comment(thread, scores={"spam": 1e-5}).pk for _ in range(8)}
    make_comment(make_thread(community, is_example=True), scores=at_threshold)
    make_comment(make_thread(make_community()), scores=at_threshold)
    make_comment(thread, scores=at_threshold, deleted=True)

    chosen = choose_round(community)
    assert {pk for pk, purpose in chosen.items() if purpose == "random"} < calm
    assert len(chosen) == 20
    assert doubtful < chosen.keys() < doubtful | calm


def test_a_moderator_works_through_a_round_without_seeing_the_models_guess(client, community, mia, comment):
    client.force_login(mia)
    page = client.post(reverse("start_labelling", args=[community.pk]), follow=True)
    assert comment.text in page.text
    assert "99%" not in page.text

    answer = reverse("answer_labelling", args=[page.context["label_request"].pk])
    page = client.post(answer, {"edits": 0, "spam": "true", "toxic": "false"}, follow=True)
    assert Label.objects.get().answers == {"spam": True, "toxic": False}
    assert "39 more labels" in page.text
    assert (
        "No scored comment is left"
        in client.post(reverse("start_labelling", args=[community.pk]), follow=True).text
    )


def test_two_moderators_get_different_comments_and_cannot_answer_each_others(
    client, community, mia, noor, comment
):
    assert draw_round(mia, community)
    assert not draw_round(noor, community)
    client.force_login(noor)
    assert client.post(reverse("answer_labelling", args=[LabelRequest.objects.get().pk])).status_code == 404


def test_an_answer_to_a_text_edited_meanwhile_is_not_saved(client, community, mia, comment):
    draw_round(mia, community)
    EarlierText.objects.create(comment=comment, text="What the page showed")
    client.force_login(mia)
    url = reverse("answer_labelling", args=[LabelRequest.objects.get().pk])
    assert "was edited" in client.post(url, {"edits": 0, "spam": "true"}, follow=True).text
    assert not Label.objects.exists()


def test_a_viewer_cannot_start_a_round(client, community):
    client.force_login(make_user(community=community, role=Role.VIEWER))
    assert client.post(reverse("start_labelling", args=[community.pk])).status_code == 403


def test_misses_are_estimated_from_the_random_checks_alone(client, community, mia, comment):
    answers = [CLEAN] * 18 + [CLEAN | {"toxic": True}, CLEAN | {"harm": 3}, CLEAN | {"toxic": None}]
    for purpose, answer in [*(("random", each) for each in answers), ("doubt", CLEAN | {"spam": True})]:
        asked = community.label_requests.create(
            comment=make_comment(comment.thread), purpose=purpose, user=mia
        )
        answer_request(mia, asked, answer)
    client.force_login(mia)
    assert "2 of 20 checked" in client.get(reverse("misses")).text

    client.force_login(make_user(community=make_community()))
    assert "No estimate yet" in client.get(reverse("misses")).text


def test_a_random_check_of_a_comment_already_labelled_counts_at_once(community, mia):
    set_labels(mia, make_comment(make_thread(community), scores={}), {"spam": True})
    assert not draw_round(mia, community)
    assert not open_requests(community, mia).exists()
    assert estimate_misses(community).missed == 1


def test_no_miss_in_twenty_checks_is_not_certainty(community):
    assert Misses(community, checked=20, missed=0).interval == pytest.approx((0, 16.1), abs=0.1)


def test_the_labelling_page_opens_on_a_community_that_can_train(client, community):
    make_community("Examples")
    client.force_login(make_user(is_superuser=True))
    assert client.get(reverse("labelling")).context["community"] == community
