import pytest

from moderation.queries.guesses import yes_or_no_answers
from moderation.tasks.comparing import compare
from tests.learning.helpers import judged


def test_precision_recall_and_curves_are_given_for_both_models():
    chances = [(True, 0.9, 0.9), (True, 0.2, 0.8), (False, 0.7, 0.1), (False, 0.6, 0.6), (False, 0.1, 0.1)]
    spam = compare(judged(*each) for each in chances).by_label["spam"]

    assert (spam.current.precision, spam.current.recall) == pytest.approx((1 / 3, 1 / 2))
    assert (spam.candidate.precision, spam.candidate.recall) == pytest.approx((2 / 3, 1))
    assert dict(spam.current.curve) == {0.5: 1, 1: 0.5}
    assert spam.errors_added == -2


def test_gains_in_eight_threads_are_sure_but_the_same_gains_in_two_are_not():
    spread = compare(judged(False, 0.9, 0.1) for _ in range(8)).overall
    bunched = compare(judged(False, 0.9, 0.1, thread=number % 2) for number in range(8)).overall

    assert spread.p_value == pytest.approx(2 / 2**8)
    assert bunched.p_value == pytest.approx(2 / 2**2)


def test_changed_flags_are_listed_with_lost_threats_first():
    comparison = compare(
        [
            judged(False, 0.9, 0.1, comment=1),
            judged(False, 0.1, 0.9, comment=2),
            judged(None, 0.9, 0.1, name="threat", comment=3),
            judged(True, 0.9, 0.8, comment=4),
        ]
    )
    assert [(each.comment, each.gained, each.lost, each.right) for each in comparison.changes] == [
        (3, [], ["threat"], None),
        (2, ["spam"], [], False),
        (1, [], ["spam"], True),
    ]
    assert comparison.threats_lost == 1


def test_a_range_of_harm_levels_answers_only_what_it_can():
    assert yes_or_no_answers({"harm": [2, 3]}) == {"hostile": True, "harm": True}
    assert yes_or_no_answers({"harm": 0}) == {"hostile": False, "harm": False, "threat": False}
