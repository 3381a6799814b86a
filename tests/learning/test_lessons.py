from moderation.actions.labels import set_labels
from moderation.models import CommentState, Consensus
from moderation.queries.lessons import lessons
from tests.factories import make_comment, make_community, make_thread, make_user
from tests.learning.helpers import label_comments, thread_id

TRAINING, HELD_OUT = Consensus.Use.TRAINING, Consensus.Use.HELD_OUT


def chain(community, length, **fields):
    thread = make_thread(community, external_id=thread_id(held_out=False), **fields)
    comments = []
    for number in range(length):
        parent = comments[-1] if comments and not thread.flat else None
        comments.append(make_comment(thread, f"Reply {number}", parent, scores={"toxic": 0.99}))
    return comments


def test_training_sees_neither_held_out_threads_nor_another_community(mia, community):
    label_comments(mia, community, training=2, held_out=1)
    other = make_community()
    label_comments(make_user(community=other), other, training=3, held_out=3)

    [training], [held_out] = (list(lessons(community, use, "test")) for use in (TRAINING, HELD_OUT))
    assert (len(training.comments), len(held_out.comments)) == (2, 1)
    assert training.thread_id != held_out.thread_id


def test_a_labelled_reply_comes_with_its_ancestors_whose_predictions_are_no_labels(mia, community):
    comments = chain(community, 4)
    set_labels(mia, comments[2], {"spam": True})

    [lesson] = lessons(community, TRAINING, "test")
    assert [(each.text, bool(each.labels)) for each in lesson.conversation.comments] == [
        ("Reply 0", False),
        ("Reply 1", False),
        ("Reply 2", True),
    ]


def test_a_stored_state_stands_in_for_everything_before_it(mia, community):
    comments = chain(community, 4, flat=True)
    for comment in comments:
        CommentState.objects.create(comment=comment, model="test", revision=1, value=comment.text.encode())
    set_labels(mia, comments[3], {"spam": True})

    [lesson] = lessons(community, TRAINING, "test")
    assert [each.text for each in lesson.conversation.comments] == ["Reply 2", "Reply 3"]
    assert lesson.known == {comments[2].external_id: b"Reply 2"}


def test_a_labelled_thread_comes_whole(mia, community):
    set_labels(mia, chain(community, 3)[0].thread, {"collaborative": True, "balance": False})

    [lesson] = lessons(community, TRAINING, "test")
    assert len(lesson.conversation.comments) == 3
    assert lesson.conversation.labels.behaviours == {"balance": False}
