"""A batch to each core. Sharing each small matrix among them would keep them waiting for each other."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import torch

from ml.encoders.tokens import Tokens


def work_alone() -> None:
    torch.get_num_threads()  # A thread's first call settles its count, and would undo the next line.
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)


def lone_workers(count: int) -> ThreadPoolExecutor:
    """Each also sets the count for threads yet to come, so they all start now and it is put back."""
    usual, started = torch.get_num_threads(), Barrier(count)
    pool = ThreadPoolExecutor(count, initializer=work_alone)
    list(pool.map(lambda _: started.wait(), range(count)))
    torch.set_num_threads(usual)
    return pool


class Cores:
    def __init__(self, count: int) -> None:
        self.pool = lone_workers(count)
        self.aside = lone_workers(1)  # for Python that can run meanwhile

    def each[Result](
        self, work: Callable[[Tokens], Result], batches: Iterable[tuple[list[int], Tokens]]
    ) -> Iterator[tuple[list[int], Result]]:
        """Starts at once, and gives each batch's rows with its result."""
        return self.pool.map(lambda batch: (batch[0], work(batch[1])), batches)
