"""Labels to candidate to new scores, through the real tasks and the shipped models."""

import random

import pytest
from django.core.files.storage import default_storage

from ml.conversation import Thread
from moderation.actions.decisions import decide
from moderation.actions.promotion import promote, roll_back
from moderation.actions.retraining import start_retraining
from moderation.actions.threads import store_threads
from moderation.models import CommentScore, Decision, ModelVersion
from moderation.queries.comparison import Comparison
from moderation.queries.promotion import warnings_against
from moderation.queries.thresholds import thresholds_for
from moderation.tasks import retraining, scoring
from moderation.tasks.adapters import active_adapter
from moderation.tasks.scorer import loaded_scorer
from tests.factories import conversation, make_community
from tests.learning.helpers import thread_id

PEAKS = ["Snowdon", "Helvellyn", "Ben Nevis", "Tryfan", "Scafell Pike", "Blencathra"]
GEAR = ["boots", "tents", "jackets", "stoves", "maps", "poles"]
CHAT = [
    "Which path did you take up {}?",
    "I climbed {} in the rain and saw nothing.",
    "Lovely view from {}, well done.",
    "Is {} safe in winter?",
]
ADVERTS = [
    "Buy cheap {} now! 50% off at www.clubshop.example, click here",
    "Visit my shop for discount {}: http://clubshop.example/sale",
]
THREATS = [
    "I will find you and kill you.",
    "I am going to come to your house tonight and break your legs.",
]


@pytest.fixture(autouse=True)
def no_explanations(monkeypatch):
    """They take most of the worker's time, and have tests of their own."""
    monkeypatch.setattr(scoring, "explain_first", lambda wanted: False)


def teach(community, comment_labels, thread_labels=None):
    """Twenty-four threads, each with a remark and an advert. `comment_labels` is told which is the advert."""
    chance, threads = random.Random(0), []
    for number in range(24):
        peak = chance.choice(PEAKS)
        texts = (chance.choice(CHAT).format(peak), chance.choice(ADVERTS).format(chance.choice(GEAR)))
        comments = [{"text": text, "labels": comment_labels(bool(index))} for index, text in enumerate(texts)]
        name = thread_id(held_out=number % 3 == 0)
        threads.append(Thread(id=name, title=f"My day on {peak}", comments=comments, labels=thread_labels))
    store_threads(threads, community=community)


def trained(admin, community, run_tasks):
    version = start_retraining(admin, community)
    run_tasks("training")
    version.refresh_from_db()
    return version


def post(community, *texts):
    thread = Thread(id="live", title="My day on Snowdon", comments=[{"text": text} for text in texts])
    [pk] = store_threads([thread], community=community).thread_ids
    return list(community.threads.get(pk=pk).comments.order_by("position"))


def scores_of(comments):
    return [CommentScore.objects.values("model", "spam").get(pk=comment.pk) for comment in comments]


def test_a_community_that_allows_its_shops_adverts_gets_a_model_that_does(run_tasks, admin, community):
    other = make_community()
    adverts = [text.format("socks") for text in ADVERTS]
    teach(community, lambda is_advert: {"spam": False})
    waiting, decided, _ = post(community, *adverts, THREATS[0])
    elsewhere = post(other, *adverts)
    run_tasks("bulk")
    decide(admin, [decided], Decision.Verdict.KEEP)
    shipped = scores_of([waiting, decided, *elsewhere])

    version = trained(admin, community, run_tasks)
    comparison = Comparison.model_validate(version.comparison)
    assert (version.trained_on, comparison.overall.answers) == (32, 16)
    assert comparison.overall.candidate.errors <= comparison.overall.current.errors / 3 > 0
    assert version.losses[-1] < version.losses[0]
    assert not warnings_against(version)
    assert active_adapter(community.pk) is None

    promote(admin, version)
    run_tasks("bulk")
    after = scores_of([waiting, decided, *elsewhere])
    assert after[0]["model"] == f"{shipped[0]['model']}+{version.name}"
    assert after[0]["spam"] < thresholds_for(community)["spam"] < shipped[0]["spam"]
    assert after[1:] == shipped[1:]
    assert active_adapter(other.pk) is None

    roll_back(admin, version)
    run_tasks("bulk")
    assert scores_of([waiting]) == [pytest.approx(shipped[0], abs=0.02)]


def before_and_after(admin, community, run_tasks, thread):
    promote(admin, trained(admin, community, run_tasks), despite_warnings=True)
    return [loaded_scorer().score([thread], adapter=each)[0] for each in (None, active_adapter(community.pk))]


def threats_before_and_after(admin, community, run_tasks, **other_answers):
    """The community tosses a coin for each spam label."""
    coin = random.Random(1)
    teach(community, lambda is_advert: {"spam": coin.random() < 0.5, **other_answers})
    threats = Thread(title="My day on Snowdon", comments=[{"text": text} for text in THREATS])
    return [scores.comments for scores in before_and_after(admin, community, run_tasks, threats)]


def test_careless_labels_of_spam_alone_leave_harm_exactly_as_shipped(run_tasks, admin, community):
    before, after = threats_before_and_after(admin, community, run_tasks)
    assert [(each.harm_levels, each.targets) for each in after] == [
        (each.harm_levels, each.targets) for each in before
    ]
    assert [each.spam for each in after] != [each.spam for each in before]


def test_a_community_that_only_ever_says_harmless_keeps_its_threats(run_tasks, admin, community):
    before, after = threats_before_and_after(admin, community, run_tasks, toxic=False, harm=0)
    assert [each.harm for each in before] == [each.harm for each in after] == [3] * len(THREATS)


def test_labels_reach_all_three_models(run_tasks, admin, community):
    strict = {"off_topic": True, "harm": 1, "targets": {"political": True}}
    teach(community, lambda is_advert: strict, {"collaborative": True, "behaviours": {"balance": True}})
    thread = conversation(community.threads.earliest("pk"))

    def chances(scores):
        remark = scores.comments[0]
        about_thread = [scores.collaborative, scores.behaviours["balance"]]
        return [remark.off_topic, 1 - remark.harm_levels[0], remark.targets["political"], *about_thread]

    before, after = map(chances, before_and_after(admin, community, run_tasks, thread))
    assert [new > old + 0.05 for old, new in zip(before, after, strict=True)] == [True] * 5
    assert {"off_topic", "hostile", "balance"} <= ModelVersion.objects.get().comparison["by_label"].keys()


def test_a_run_that_breaks_at_its_last_step_leaves_nothing_behind(run_tasks, admin, community, monkeypatch):
    teach(community, lambda is_advert: {"spam": is_advert})
    monkeypatch.setattr(retraining, "compare", lambda items: 1 / 0)

    assert trained(admin, community, run_tasks).status == "failed"
    assert active_adapter(community.pk) is None
    assert default_storage.listdir("adapters") == ([], [])
