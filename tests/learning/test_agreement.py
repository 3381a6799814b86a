import pytest
from django.urls import reverse

from moderation.actions.labels import set_labels
from moderation.models import Consensus, LabelRequest
from moderation.queries.agreement import fleiss_kappa
from moderation.queries.labelling import open_requests
from tests.factories import make_comment, make_user
from tests.learning.helpers import standing


@pytest.mark.parametrize(
    ("items", "kappa"),
    [
        ([[1, 1], [0, 0]], 1),
        ([[1, 0], [0, 1]], -1),
        # Agreement is (1 + 1/3 + 1 + 1/3) / 4 and chance is a half.
        ([[1, 1, 1], [1, 1, 0], [0, 0, 0], [0, 0, 1]], 1 / 3),
        # Agreement is 7/9; a third of the votes, by item, and a ninth more are yes, so chance is 41/81.
        ([[1, 1], [0, 0, 0, 0], [0, 0, 1]], 22 / 40),
    ],
)
def test_kappa_matches_sums_done_on_paper(items, kappa):
    assert fleiss_kappa(items) == pytest.approx(kappa)


def test_kappa_is_undefined_where_every_answer_is_the_same():
    assert fleiss_kappa([[0, 0], [0, 0]]) is None


def test_the_page_gives_kappa_for_each_label(client, mia, noor, comment):
    for item, spam in ((comment, True), (make_comment(comment.thread), False)):
        set_labels(mia, item, {"spam": spam, "toxic": spam, "harm": None})
        set_labels(noor, item, {"spam": spam, "toxic": not spam, "harm": 0})
    client.force_login(mia)

    shown = client.get(reverse("agreement")).context["agreement"]
    assert {each.question.name: each.kappa for each in shown} == {"spam": 1, "toxic": -1}


def test_only_an_admin_settles_a_disagreement_and_can_reopen_it(client, mia, noor, admin, comment):
    set_labels(mia, comment, {"spam": True})
    set_labels(noor, comment, {"spam": False})
    settle, panel = (reverse(name, args=[comment.pk]) for name in ("settle_comment", "comment_labels"))
    client.force_login(mia)
    assert comment.text in client.get(reverse("agreement")).text
    assert client.post(settle, {"spam": "true"}).status_code == 403
    assert client.post(panel, {"reopen": "spam"}).status_code == 403

    client.force_login(admin)
    assert comment.text not in client.post(settle, {"spam": "true"}, follow=True).text
    assert standing(comment) == {"spam": True}

    client.post(panel, {"reopen": "spam"})
    assert Consensus.objects.get().disputed


def test_a_disagreement_about_a_thread_is_settled_too(client, mia, noor, admin, comment):
    set_labels(mia, comment.thread, {"collaborative": True})
    set_labels(noor, comment.thread, {"collaborative": False})
    client.force_login(admin)
    settle = reverse("settle_thread", args=[comment.thread_id])
    assert settle in client.get(reverse("agreement")).text

    client.post(settle, {"collaborative": "false"})
    assert Consensus.objects.get().answers == {"collaborative": False}


def test_a_second_opinion_goes_to_someone_else_who_cannot_see_the_first(
    client, community, mia, noor, comment
):
    set_labels(mia, comment, {"spam": True})
    client.force_login(mia)
    client.post(reverse("second_opinions", args=[community.pk]), {"count": "10"})
    assert not open_requests(community, mia).exists()

    client.force_login(noor)
    panel, queue = reverse("comment_labels", args=[comment.pk]), client.get(reverse("labelling"))
    assert comment.text in queue.text
    assert "<bdi>mia" not in queue.text + client.get(panel).text

    client.post(
        reverse("answer_labelling", args=[LabelRequest.objects.get().pk]), {"edits": 0, "spam": "true"}
    )
    assert "<bdi>mia" in client.get(panel).text
    assert Consensus.objects.get().votes == {"spam": [True, True]}


def test_a_skipped_second_opinion_stays_open_for_others(client, community, mia, noor, comment):
    set_labels(mia, comment, {"spam": True})
    client.force_login(noor)
    client.post(reverse("second_opinions", args=[community.pk]), {"count": "10"})
    client.post(reverse("answer_labelling", args=[LabelRequest.objects.get().pk]), {"skip": ""})

    assert not open_requests(community, noor).exists()
    assert open_requests(community, make_user(community=community)).count() == 1
