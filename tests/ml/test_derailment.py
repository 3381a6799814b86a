import pytest

from ml.conversation import Comment, Thread
from tests.ml.threads import ANSWER, INSULT, SPAM, STRAY, judged, numbers, photo, thread_of

ABOUT_FLOWER = "Those orange petals are gorgeous, is it a dahlia from your garden?"
ABOUT_TEMPLE = "I climbed that temple tower above the lake when I visited Beijing."


def test_each_reason_is_flagged_and_an_answer_is_not(scorer):
    answer, insult, spam, stray = judged(scorer, ANSWER, INSULT, SPAM, STRAY)
    assert answer.flags == []
    assert "toxic" in insult.flags
    assert "spam" in spam.flags
    assert "off_topic" in stray.flags


def test_the_post_decides_what_is_off_topic(scorer):
    [under_football] = judged(
        scorer, STRAY, title="Match thread", text="Talk about last night's football here."
    )
    assert under_football.flags == []


def test_the_image_decides_under_a_vague_title(scorer):
    flower, temple = (
        judged(scorer, ABOUT_FLOWER, ABOUT_TEMPLE, title="Took this today", text="", images=[name])
        for name in ("flower.jpg", "china.jpg")
    )
    assert flower[0].off_topic * 2 < temple[0].off_topic
    assert temple[1].off_topic * 2 < flower[1].off_topic


def test_only_a_doubtful_comment_under_a_photo_waits_for_the_text_tower(scorer, monkeypatch):
    read, asked = scorer.read, []
    monkeypatch.setattr(scorer, "read", lambda text: asked.append(text) or read(text))
    thread = thread_of(ABOUT_TEMPLE, "Wow, thanks", title="Took this today", text="", images=["flower.jpg"])
    [whole] = scorer.score([thread], photo)
    assert asked == [ABOUT_TEMPLE.lower()]
    assert "off_topic" in whole.comments[0].flags
    [later] = scorer.score([thread], photo, known=[{"": whole.state}])
    assert later.comments[0].off_topic == pytest.approx(whole.comments[0].off_topic, abs=2e-3)


def test_a_plain_compliment_suits_any_photo(scorer):
    comments = judged(
        scorer, "Wow, beautiful!", "Great shot", title="Took this today", text="", images=["china.jpg"]
    )
    assert [comment.flags for comment in comments] == [[], []]


def test_an_unreadable_image_counts_as_none(scorer):
    assert numbers(judged(scorer, ANSWER, images=["broken.jpg"])[0]) == pytest.approx(
        numbers(judged(scorer, ANSWER)[0])
    )


def test_an_image_alone_is_judged_for_its_topic_only(scorer):
    comments = [Comment(text="", images=[name]) for name in ("flower.jpg", "china.jpg")]
    thread = Thread(title="Show us the flowers in your garden", comments=comments)
    flower, temple = scorer.score([thread], photo)[0].comments
    assert flower.off_topic < temple.off_topic
    assert flower.toxic is flower.harm is None


def test_what_cannot_be_judged_is_null(scorer):
    deleted, empty, said = judged(scorer, "[deleted]", " ", INSULT, title="", text="")
    for scores in (deleted, empty):
        assert scores.model_dump(exclude_none=True) == {"id": scores.id, "flags": []}
    assert said.off_topic is said.new_topic is None
    assert "toxic" in said.flags


@pytest.mark.parametrize("shape", [{"chained": True}, {"flat": True}, {}])
def test_later_comments_change_nothing_before_them(scorer, shape):
    early = judged(scorer, ANSWER, "Which brand?", **shape)
    late = judged(scorer, ANSWER, "Which brand?", INSULT, SPAM, **shape)
    for before, after in zip(early, late, strict=False):
        assert numbers(before) == pytest.approx(numbers(after), abs=1e-4)


def test_the_forecast_reads_the_chain_and_grows_with_its_horizon(scorer):
    calm = judged(scorer, ANSWER, "Thanks, which brand?", "Any of them will do.", chained=True)[-1]
    heated = judged(scorer, INSULT, "Says the moron who cannot read.", "Any of them will do.", chained=True)[
        -1
    ]
    assert calm.forecast["1"] < calm.forecast["3"] < calm.forecast["5"]
    assert heated.forecast["3"] > 2 * calm.forecast["3"]


def test_comments_in_any_order_score_alike(scorer):
    thread = thread_of(ANSWER, INSULT, STRAY, chained=True)
    backwards = thread.model_copy(update={"comments": thread.comments[::-1]})
    forward, backward = (result.comments for result in scorer.score([thread, backwards]))
    for one, other in zip(forward, reversed(backward), strict=True):
        assert numbers(one) == pytest.approx(numbers(other), abs=1e-4)
