import pytest
import torch

from ml.training import loop


def test_a_run_stopped_within_an_epoch_resumes_there_and_ends_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "STEPS_PER_CHECKPOINT", 4)

    def run(name, most_steps=None):
        torch.manual_seed(0)
        model, taken = torch.nn.Linear(3, 1), []

        def loss(batch):
            if len(taken) == most_steps:
                raise KeyboardInterrupt
            taken.append(batch)
            return (model(torch.randn(3)) - batch).square().sum()

        loop.fit(
            model, lambda rng: rng.sample(range(10), 10), loss, tmp_path / name, seed=0, epochs=2, rate=0.1
        )
        return model.weight.tolist(), taken

    weights, steps = run("whole")
    with pytest.raises(KeyboardInterrupt):
        run("resumed", 16)
    assert run("resumed") == (weights, steps[14:])
