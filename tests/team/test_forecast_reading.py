from hypothesis import given
from hypothesis import strategies as st

from ml.conversation import Comment, Thread
from ml.tree import reply_tree
from moderation.queries.forecasts import Turn, read_forecasts

DERAILED = "derailed"


def read(risks, parents=None):
    """A chain, unless parents are given. Comments are named by their index."""
    comments = [Comment(id=index, text="") for index in range(len(risks))]
    for comment, parent in zip(comments, parents or [], strict=False):
        comment.parent_id = str(parent)
    turns = [Turn(pk, 0.9 if risk == DERAILED else risk, risk == DERAILED) for pk, risk in enumerate(risks)]
    return read_forecasts(turns, reply_tree(Thread(comments=comments, flat=parents is None)), threshold=0.5)


def test_a_branch_turns_where_its_unbroken_run_of_warnings_began():
    reading = read([0.6, 0.1, 0.55, 0.7])
    assert (reading.risk, reading.turned_by_id, reading.curve) == (0.7, 2, [0.6, 0.1, 0.55, 0.7])


def test_a_branch_that_calmed_down_or_has_already_derailed_is_not_watched():
    assert read([0.9, 0.1]).risk is None
    assert read([0.9, DERAILED]).risk is None


def test_the_riskiest_open_branch_stands_for_the_thread():
    assert read([0.1, 0.6, 0.8, 0.7], parents=[None, 0, 0, 0]).curve == [0.1, 0.8]


def test_the_lead_counts_comments_from_the_warning_to_the_derailment():
    reading = read([0.1, 0.6, 0.6, 0.6, 0.6, 0.2, DERAILED])
    assert (reading.first_warning_id, reading.lead, reading.foreseen) == (1, 5, 1)


def test_a_warning_on_another_branch_or_long_before_foresaw_nothing():
    for reading in (read([0.1, 0.9, DERAILED], [None, 0, 0]), read([0.9, 0.1, 0.1, 0.1, DERAILED])):
        assert (reading.derailed, reading.foreseen, reading.lead) == (1, 0, None)


def test_a_warning_is_not_judged_before_it_has_a_scored_reply():
    assert [read(risks).warned for risks in ([0.9], [0.9, None], [0.9, 0.1])] == [0, 0, 1]


@given(st.lists(st.tuples(st.sampled_from([0.1, 0.9, DERAILED]), st.integers(0, 12)), max_size=12))
def test_the_track_record_matches_a_plain_search_of_the_descendants(comments):
    risks = [risk for risk, _ in comments]
    parents = [parent if parent < index else None for index, (_, parent) in enumerate(comments)]

    def below(index, levels):
        children = [child for child, parent in enumerate(parents) if parent == index] if levels else []
        return children + [each for child in children for each in below(child, levels - 1)]

    def tally(risk):
        followed = [below(index, 3) for index, each in enumerate(risks) if each == risk and below(index, 1)]
        return len(followed), sum(any(risks[index] == DERAILED for index in group) for group in followed)

    reading = read(risks, parents)
    assert (reading.warned, reading.warned_derailed) == tally(0.9)
    assert (reading.unwarned, reading.unwarned_derailed) == tally(0.1)
