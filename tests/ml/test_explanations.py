import pytest
import torch

from ml.explain import Explainer, explain
from ml.gating import GatedComment
from ml.integration import MOST_ERROR
from ml.outputs import COLUMN
from tests.ml.test_harm import HARMLESS
from tests.ml.threads import ANSWER, INSULT, SPAM, STRAY, THREAT, judged, photo, thread_of


def strongest(text, words):
    return [text[start:end] for start, end, _ in sorted(words, key=lambda word: -word[2])]


@pytest.mark.parametrize(
    ("text", "flag"), [(INSULT, "toxic"), (THREAT, "harm"), (SPAM, "spam"), (STRAY, "off_topic")]
)
def test_the_weights_add_up_to_the_score_that_was_shown(scorer, text, flag):
    shown = judged(scorer, ANSWER, text, chained=True)[1]
    explainer = Explainer(scorer, thread_of(ANSWER, text, chained=True))
    gated = GatedComment(scorer.network, scorer.reader, explainer.prepared, explainer.scene, 1, None)
    gates = torch.tensor([[1.0], [0.0]]).expand(-1, gated.starts[-1])
    written, blank = gated.chances(gates, [0])[:, COLUMN[flag]].tolist()
    assert written == pytest.approx(
        sum(shown.harm_levels[2:]) if flag == "harm" else getattr(shown, flag), abs=1e-4
    )
    weights = [weight for _, _, weight in explainer.explain(1, [flag]).words[flag]]
    assert sum(weights) == pytest.approx(written - blank, rel=MOST_ERROR)


def test_spans_are_code_points_that_cover_exactly_the_words(scorer):
    text = "👩🏽‍🚒🎉 you absolute clown!\r\nbye"
    words = strongest(text, explain(scorer, thread_of(text), "c0", ["toxic"]).words["toxic"])
    assert words[0] == "clown"
    assert sorted(words) == ["absolute", "bye", "clown", "you", "👩🏽‍🚒🎉"]


def test_the_threat_at_the_end_of_an_essay_is_what_is_marked(scorer):
    essay = " ".join(HARMLESS * 100)
    thread = thread_of(f"{essay} I will wait outside your house tonight.")
    words = explain(scorer, thread, "c0", ["harm"]).words["harm"]
    assert all(start > len(essay) for start, _, _ in sorted(words, key=lambda word: -word[2])[:3])


def test_a_topic_flag_names_the_part_of_the_context_behind_it(scorer):
    plain = explain(scorer, thread_of(STRAY), "c0", ["off_topic"]).context["off_topic"]
    assert plain == pytest.approx({"post": 1, "image": 0, "chain": 0}, abs=1e-3)
    thread = thread_of(ANSWER, STRAY, chained=True, title="Look", text="", images=["china.jpg"])
    shares = explain(scorer, thread, "c1", ["off_topic"], photo).context["off_topic"]
    assert min(shares.values()) > 0
    assert sum(shares.values()) == pytest.approx(1)
