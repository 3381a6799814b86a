import pytest
import torch

from ml import cores
from ml.conversation import CommentLabels
from ml.explain import explain
from ml.scorer import Scorer
from ml.staging import POST
from ml.training.adapt import adapt
from tests.ml.threads import ANSWER, INSULT, STRAY, THREAT, numbers, photo, thread_of
from tests.support.pretend_gpu import CUDA, PretendGpu


@pytest.fixture
def gpu(monkeypatch):
    work_alone = cores.work_alone
    monkeypatch.setattr(cores, "work_alone", lambda: (work_alone(), PretendGpu().__enter__()))
    with PretendGpu():
        yield CUDA


def test_the_pretend_gpu_refuses_what_a_real_one_would(gpu):
    there = torch.ones(2, device=gpu)
    assert (there * 2).device == gpu
    assert (there.cpu() + torch.ones(2)).tolist() == [2, 2]
    with pytest.raises(AssertionError, match="mixes"):
        there + torch.ones(2)


def test_scoring_explaining_and_retraining_keep_their_tensors_on_the_gpu(scorer, gpu):
    thread = thread_of(
        ANSWER, INSULT, STRAY, THREAT, "tujhe jaan se maar dunga", chained=True, images=["flower.jpg"]
    )
    on_gpu = Scorer(device=gpu)
    [theirs], [ours] = scorer.score([thread], photo), on_gpu.score([thread], photo)
    known = {POST: ours.state, "c0": ours.comments[0].state}
    replies = on_gpu.score([thread], photo, [known])[0].comments
    for found, exact in zip(ours.comments + replies, theirs.comments + theirs.comments[1:], strict=True):
        assert numbers(found) == pytest.approx(numbers(exact), abs=0.02)
    assert ours.behaviours == pytest.approx(theirs.behaviours, abs=0.02)

    thread.comments[0].labels = CommentLabels(spam=True)
    adapter = adapt(on_gpu, [thread], "v1")
    assert on_gpu.score([thread], adapter=adapter)[0].comments[0].spam > ours.comments[0].spam
    assert explain(on_gpu, thread, "c1", ["toxic", "off_topic"], adapter=adapter).errors["toxic"] < 0.05
