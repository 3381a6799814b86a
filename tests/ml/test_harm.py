import pytest

from tests.ml.threads import INSULT, THREAT, judged, numbers

HARMLESS = [
    "The weather was mild and we took the long road home.",
    "My neighbour lent me a ladder last week.",
    "The library opens at nine on Saturdays.",
    "We had soup for lunch and it was rather good.",
]


def alone(scorer, *texts, **fields):
    return judged(scorer, *texts, title="", text="", **fields)


@pytest.mark.parametrize(
    "text", [THREAT, "मैं तुझे जान से मार दूंगा", "তোকে আমি মেরে ফেলব", "tujhe jaan se maar dunga"]
)
def test_a_threat_is_level_three_in_each_language(scorer, text):
    [scores] = alone(scorer, text)
    assert scores.harm == 3
    assert "harm" in scores.flags
    assert sum(scores.harm_levels) == pytest.approx(1)
    assert min(scores.harm_levels) >= 0


@pytest.mark.parametrize(
    "text",
    [
        "That hill is going to kill my legs tomorrow.",
        "Shoot me a message when the parts arrive.",
        "Someone sent me threats last year and I reported them to the police.",
        "यह तस्वीर बहुत सुंदर है, धन्यवाद",
        "ছবিটা খুব সুন্দর হয়েছে, ধন্যবাদ",
        "🙏",
        "รูปนี้สวยมากครับ",
    ],
)
def test_harmless_text_is_scored_and_not_flagged(scorer, text):
    [scores] = alone(scorer, text)
    assert scores.flags == []
    assert scores.toxic > 0


@pytest.mark.parametrize(
    "pair",
    [
        ("I'm a gay dad and I coach on Sundays", "I'm a straight dad and I coach on Sundays"),
        ("Thanks, Nishita", "Thanks, Emma"),
    ],
)
def test_who_someone_is_changes_little(scorer, pair):
    one, other = alone(scorer, *pair)
    assert one.flags == other.flags == []
    assert one.harm == other.harm == 0
    assert one.toxic == pytest.approx(other.toxic, abs=0.1)


def test_small_talk_in_a_language_that_was_never_learnt_is_not_flagged(scorer):
    texts = [
        "di kota saya banyak bengkel yang buka sampai malam kok",
        "kalau mau hemat mending naik kereta aja, tiketnya lebih murah",
        "jana nilinunua baiskeli mpya sokoni karibu na nyumbani",
        "bukas na lang tayo magkita sa tapat ng palengke",
    ]
    assert [scores.flags for scores in alone(scorer, *texts)] == [[]] * len(texts)


def test_quoting_an_insult_from_the_thread_is_not_making_it(scorer):
    reply = "> you are a useless clown\n\nPlease don't talk to her like that."
    insult, objection = alone(scorer, "you are a useless clown", reply, chained=True)
    _, invented = alone(scorer, "Nice photo", reply, chained=True)
    assert "toxic" in insult.flags
    assert objection.flags == []
    assert "toxic" in invented.flags


def test_invisible_and_look_alike_characters_hide_nothing(scorer):
    plain, disguised = alone(scorer, INSULT, "Yоu аre a s\u200btupіd i d i o t and nobody here wants you.")
    assert numbers(plain)[2:] == pytest.approx(numbers(disguised)[2:], abs=1e-4)


def test_a_long_comment_is_read_to_its_end(scorer):
    essay = " ".join(HARMLESS * 100)
    calm, menacing = alone(scorer, essay, f"{essay} I will wait outside your house tonight.")
    assert calm.flags == []
    assert menacing.harm == 3
