"""The one training loop: AdamW with warm-up and decay, resumable from its checkpoint."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from tqdm import tqdm

STEPS_PER_CHECKPOINT = 300


def known_loss(logits: Tensor, targets: Tensor, weights: Tensor | float = 1.0) -> Tensor:
    """Cross-entropy summed over the known targets, per row."""
    losses = F.binary_cross_entropy_with_logits(logits, targets.nan_to_num(), reduction="none")
    return (losses * weights * ~targets.isnan()).sum() / len(logits)


@contextmanager
def flushing_denormals() -> Iterator[None]:
    """Decayed moments would otherwise slow every step down."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@flushing_denormals()
def fit[Batch](
    model: nn.Module,
    batches: Callable[[random.Random], Sequence[Batch]],
    loss: Callable[[Batch], Tensor],
    checkpoint: Path,
    *,
    seed: int,
    epochs: int,
    rate: float,
    decay: float = 0.05,
) -> None:
    matrices, others = (
        [each for each in model.parameters() if (each.dim() > 1) == wanted] for wanted in (True, False)
    )
    groups = [{"params": matrices, "weight_decay": decay}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, rate, fused=True)
    done = (0, 0)  # epochs, and steps of the next
    if checkpoint.exists():
        saved = torch.load(checkpoint, "cpu", weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]

    def save(*done: int) -> None:
        saved = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "done": done}
        torch.save(saved, partial := checkpoint.with_suffix(".partial"))
        partial.replace(checkpoint)

    model.train()
    for epoch in range(done[0], epochs):
        todo = batches(random.Random(seed * 1000 + epoch))
        steps, total = range(done[1] if epoch == done[0] else 0, len(todo)), 0.0
        progress = tqdm(steps, f"{checkpoint.stem} {epoch + 1}/{epochs}", unit="batch", mininterval=2)
        for count, step in enumerate(progress, 1):
            torch.manual_seed(hash((seed, epoch, step)))  # so that a resumed run ends with the same weights
            share = (epoch + (step + 0.5) / len(todo)) / epochs
            for group in optimiser.param_groups:
                group["lr"] = rate * min(share * 20, 1 - share)
            optimiser.zero_grad()
            (value := loss(todo[step])).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimiser.step()
            total += value.item()
            progress.set_postfix(loss=total / count, refresh=False)
            if count % STEPS_PER_CHECKPOINT == 0:
                save(epoch, step + 1)
        save(epoch + 1, 0)
    model.eval()


def shuffled_batches[Batch](rows: Sequence[Batch], size: int, rng: random.Random) -> list[list[Batch]]:
    order = rng.sample(rows, len(rows))
    return [order[start : start + size] for start in range(0, len(order), size)]


def minimise(loss: Callable[[], Tensor], *parameters: Tensor, steps: int = 200) -> None:
    """For the small convex problems."""
    optimiser = torch.optim.LBFGS(parameters, max_iter=steps, history_size=20, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        (value := loss()).backward()
        return value

    with torch.enable_grad():
        optimiser.step(step)
