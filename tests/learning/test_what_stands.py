import pytest
from django.core.exceptions import ValidationError

from ml.conversation import Comment, CommentLabels, Thread
from moderation.actions.decisions import decide, undo
from moderation.actions.labels import import_labels, set_labels, settle_labels
from moderation.actions.threads import store_threads
from moderation.models import Consensus, Decision, Label
from moderation.queries.lessons import lessons
from moderation.queries.majority import count_votes
from moderation.queries.model_versions import readiness
from tests.factories import make_comment, make_thread
from tests.learning.helpers import standing, thread_id


@pytest.fixture
def spam_rule(community):
    return community.rules.create(number=9, title="No adverts", implied_label="spam")


@pytest.mark.parametrize(
    ("votes", "stands", "disputed"),
    [
        ([True, True, False], True, True),
        ([True, False], None, True),
        ([False, None, None], False, False),
        ([None], None, False),
        ([0, 1, 2], None, True),
        ([[2, 3], 3], 3, False),
        ([[2, 3], 0], None, True),
        ([[1, 2, 3], [2, 3]], [2, 3], False),
    ],
)
def test_the_majority_stands(votes, stands, disputed):
    assert count_votes(votes) == (stands, disputed)


@pytest.mark.parametrize(
    "answers", [{"spam": 1}, {"harm": True}, {"harm": []}, {"harm": [[1]]}, {"colour": True}]
)
def test_an_answer_of_the_wrong_kind_is_refused(mia, comment, answers):
    with pytest.raises(ValidationError):
        set_labels(mia, comment, answers)


def test_people_outrank_a_file_and_an_admin_outranks_people(mia, admin, comment):
    import_labels(comment.thread, {comment.pk: CommentLabels(spam=True, toxic=True, harm=1)})
    set_labels(mia, comment, {"spam": False, "harm": None})
    assert standing(comment) == {"spam": False, "toxic": True}

    settle_labels(admin, comment, {"spam": True})
    assert standing(comment) == {"spam": True, "toxic": True}


def test_keeping_a_comment_says_nothing_of_it(mia, comment):
    decide(mia, [comment], Decision.Verdict.KEEP)
    assert not Label.objects.exists()


def test_a_rule_implies_its_label_until_the_decision_is_undone(mia, comment, spam_rule):
    made = decide(mia, [comment], Decision.Verdict.REMOVE, spam_rule).made
    assert (Label.objects.get().origin, standing(comment)) == ("implied", {"spam": True})

    undo(mia, made)
    assert not Label.objects.exists()
    assert not Consensus.objects.exists()


def test_a_persons_own_answer_replaces_what_their_removal_implied(mia, comment, spam_rule):
    set_labels(mia, comment, {"spam": False})
    decide(mia, [comment], Decision.Verdict.REMOVE, spam_rule)
    consensus = Consensus.objects.get()
    assert (consensus.answers, consensus.disputed, consensus.votes) == ({"spam": False}, False, None)


def test_example_threads_and_cannot_tell_never_train(mia, community, comment):
    set_labels(mia, make_comment(make_thread(community, is_example=True)), {"spam": True})
    set_labels(mia, comment, {"spam": None})
    found = readiness(community)
    assert (found.training, found.held_out) == (0, 0)


def store(community, name, **comment):
    store_threads(
        [Thread(id=name, title="Boots", comments=[Comment(id="c", **comment)])], community=community
    )
    return community.threads.get().comments.get()


def test_an_edit_sets_the_labels_of_the_old_text_aside(mia, community):
    comment = store(community, "t", text="Buy my boots")
    set_labels(mia, comment, {"spam": True})
    store(community, "t", text="Sorry about that")
    assert (standing(comment), Label.objects.get().outdated) == ({}, True)

    set_labels(mia, comment, {"spam": False})
    assert standing(comment) == {"spam": False}


@pytest.mark.parametrize("deletion", [{"text": "[removed]"}, {"text": "", "deleted": True}])
def test_a_comment_that_the_platform_took_down_still_teaches(mia, community, deletion):
    name = thread_id(held_out=False)
    set_labels(mia, store(community, name, text="Buy my boots"), {"spam": True})
    store(community, name, **deletion)

    [lesson] = lessons(community, Consensus.Use.TRAINING, "test")
    [taught] = lesson.conversation.comments
    assert (taught.text, taught.is_gone, taught.labels.spam) == ("Buy my boots", False, True)
