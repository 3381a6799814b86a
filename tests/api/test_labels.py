import pytest

from moderation.models import Label


def test_labels_add_up_and_null_takes_one_back(api, flagged):
    path = f"comments/{flagged.pk}/labels/"
    api.patch(path, {"toxic": True, "spam": False, "targets": {"religion": True}})
    labels = api.patch(path, {"harm": [2, 3], "spam": None}).json()
    assert (labels["toxic"], labels["spam"], labels["harm"]) == (True, None, [2, 3])
    assert api.get(path).json()["targets"] == {"religion": True}


def test_a_thread_has_labels_of_its_own(api, thread, flagged):
    api.patch(f"comments/{flagged.pk}/labels/", {"toxic": True})
    labels = api.patch(f"threads/{thread.pk}/labels/", {"behaviours": {"questions": True}}).json()
    assert (labels["collaborative"], labels["behaviours"]) == (None, {"questions": True})


@pytest.mark.parametrize(
    "body",
    [{"toxik": True}, {"toxic": "no"}, {"harm": 4}, {"harm": []}, {"off_topic": True, "new_topic": True}],
)
def test_a_faulty_label_is_refused(api, flagged, body):
    assert api.patch(f"comments/{flagged.pk}/labels/", body).status_code == 400
    assert not Label.objects.exists()
