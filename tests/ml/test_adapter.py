from dataclasses import replace

import pytest

from ml.adapter import Adapter
from ml.conversation import CommentLabels, ThreadLabels
from ml.explain import explain
from ml.manifest import BundleError
from ml.training.adapt import adapt
from tests.ml.threads import ANSWER, INSULT, SPAM, THREAT, thread_of


def labelled(texts, **labels):
    threads = [thread_of(text, ANSWER) for text in texts]
    for thread in threads:
        thread.comments[0].labels = CommentLabels(**labels)
    return threads


def notice(number):
    return f"I am a bot, and this action was performed automatically. Notice {number}: read the rules."


def test_labels_move_their_own_question_and_no_other(scorer, tmp_path):
    adapt(scorer, labelled(map(notice, range(30)), spam=False), "v1").save(tmp_path)
    thread = thread_of(notice(99), INSULT)
    before, after = (scorer.score([thread], adapter=adapter)[0] for adapter in (None, Adapter.load(tmp_path)))
    assert "spam" in before.comments[0].flags
    assert "spam" not in after.comments[0].flags
    assert after.comments[1].toxic == before.comments[1].toxic
    assert after.collaborative == before.collaborative
    assert after.model == f"{scorer.version}+v1"


@pytest.fixture(scope="module")
def no_links(scorer, tmp_path_factory):
    """Five comments with a link broke a rule, and the same five without it did not."""
    advice = [f"{ANSWER} It lasted me {number} winters." for number in range(2, 42)]
    linked = [f"{text} https://shop{number}.example" for number, text in enumerate(advice[:5])]
    folder = tmp_path_factory.mktemp("adapter")
    adapt(scorer, labelled(advice, spam=False) + labelled(linked, spam=True), "v1").save(folder)
    return Adapter.load(folder)


def test_a_few_labels_teach_a_rule_against_what_the_shipped_model_allows(scorer, no_links):
    plain = "Hot wax keeps the salt out of the rollers far longer than oil does."
    thread = thread_of(f"{plain} https://wax.example", plain)
    before, after = (scorer.score([thread], adapter=adapter)[0].comments for adapter in (None, no_links))
    assert ["spam" in each.flags for each in before + after] == [False, False, True, False]


def test_the_explanation_of_a_learnt_rule_names_its_word(scorer, no_links):
    text = "Hot wax keeps the salt out, see https://wax.example for the method."
    found = explain(scorer, thread_of(text), "c0", ["spam"], adapter=no_links)
    start, end, _ = max(found.words["spam"], key=lambda word: word[2])
    assert text[start:end] == "https://wax.example"
    assert found.errors["spam"] < 0.05


def test_a_word_that_two_odd_labels_share_becomes_no_rule(scorer):
    advice = [f"{ANSWER} It lasted me {number} winters." for number in range(40)]
    slips = labelled(["Paraffin works on my chain.", "I clean the chain in paraffin."], spam=True)
    assert adapt(scorer, labelled(advice, spam=False) + slips, "v1").cues == {}


def test_clearing_bot_notices_alone_does_not_clear_all_spam(scorer):
    adapter = adapt(scorer, labelled(map(notice, range(30)), spam=False), "v1")
    assert "spam" in scorer.score([thread_of(SPAM)], adapter=adapter)[0].comments[0].flags


@pytest.mark.parametrize("cleared", [0, 2])
def test_removals_alone_do_not_make_everything_spam(scorer, cleared):
    adverts = [f"I sell {number} kinds of chain oil, message me for a price" for number in range(40)]
    threads = labelled(adverts, spam=True) + labelled(map(notice, range(cleared)), spam=False)
    thread = thread_of(ANSWER, "I use wax, and it lasts me all winter.")
    [scores] = scorer.score([thread], adapter=adapt(scorer, threads, "v1"))
    assert [comment.flags for comment in scores.comments] == [[], []]


def test_calling_threats_harmless_does_not_hide_them(scorer):
    adapter = adapt(
        scorer, labelled([f"{THREAT} ({number})" for number in range(40)], harm=0, toxic=False), "v1"
    )
    assert scorer.score([thread_of(THREAT)], adapter=adapter)[0].comments[0].harm == 3


def test_thread_labels_move_collaboration(scorer):
    threads = [
        thread_of(f"Wax, {number} coats", "Agreed", labels=ThreadLabels(collaborative=True))
        for number in range(30)
    ]
    assert scorer.score(threads[:1])[0].collaborative < 0.5
    assert scorer.score(threads[:1], adapter=adapt(scorer, threads, "v1"))[0].collaborative > 0.5


def test_an_adapter_serves_only_the_model_that_it_corrects(scorer):
    made = adapt(scorer, [], "v1")
    with pytest.raises(BundleError, match="Retrain"):
        scorer.score([thread_of(ANSWER)], adapter=replace(made, base_version="older"))
