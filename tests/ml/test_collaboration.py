import pytest
import torch

from ml.collaboration.drail import VARIABLES, Drail
from ml.conversation import BEHAVIOURS
from ml.training.collaboration import structured_loss
from tests.ml.threads import INSULT, thread_of

WORKING_TOGETHER = [
    "Salt is the real problem. Have you tried rinsing the chain after each ride, and then using a wet lube?",
    "I rinse it, but it rusts overnight. Could it be because I lock the bike outside while it is still wet?",
    "That would do it. Dry it with a rag first, then oil it, because trapped water rusts it too.",
    "Good point, thanks. I tried that yesterday and it helped. Would a plated chain be worth it?",
    "Yes, and on top of that a full chain case keeps the spray off, so you would oil it half as often.",
    "A case will not fit my derailleur, but longer mudguards might do the same. I will try those.",
]
QUARREL = ["lol", "get a car", INSULT, "shut up you moron", "lmao", "whatever, loser"]


def conversation(texts):
    thread = thread_of(*texts, chained=True, author="b")
    for number, comment in enumerate(thread.comments):
        comment.author = "ab"[number % 2]
    return thread


def test_working_together_and_a_quarrel_are_told_apart(scorer):
    together, quarrel = scorer.score([conversation(WORKING_TOGETHER), conversation(QUARREL)])
    assert together.collaborative > 0.5 > quarrel.collaborative
    assert set(together.behaviours) == set(BEHAVIOURS)
    assert together.behaviours["idea_flow"] > 0.5 > quarrel.behaviours["idea_flow"]
    assert quarrel.behaviours["rudeness"] > 0.5 > together.behaviours["rudeness"]
    assert quarrel.evidence["rudeness"][0] in ("c2", "c3", "c5")


def test_size_alone_does_not_make_a_thread_collaborative(scorer):
    short, long = scorer.score([thread_of(*QUARREL[:5] * times) for times in (2, 100)])
    assert long.collaborative == pytest.approx(short.collaborative, abs=0.01)


def test_one_comment_is_no_conversation(scorer):
    assert scorer.score([thread_of("Use wax.", "[deleted]")])[0].collaborative is None


def test_without_rules_between_them_the_marginals_are_the_networks_own():
    scores = torch.linspace(-2, 2, len(VARIABLES))[None]
    assert Drail().marginal_logits(scores)[0].tolist() == pytest.approx(scores[0].tolist(), abs=1e-4)


def test_the_loss_vanishes_only_when_the_label_wins_by_the_margin():
    model = Drail()
    targets = torch.tensor([[1.0] + [torch.nan] * len(BEHAVIOURS)])

    def loss(score):
        scores = torch.tensor([[score] + [0.0] * len(BEHAVIOURS)])
        return structured_loss(model.joint(scores), model.assignments, targets).item()

    assert loss(12.0) == pytest.approx(0, abs=1e-4)
    assert loss(0.0) == pytest.approx(1 + torch.tensor(2.0).log().item())
