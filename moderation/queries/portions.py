from collections.abc import Iterable


def threads_holding(count: int, sizes: Iterable[tuple[int, int]]) -> list[int]:
    """The first threads, of (id, comments) pairs, that together hold `count` comments."""
    chosen = []
    for pk, size in sizes:
        chosen.append(pk)
        count -= size
        if count <= 0:
            break
    return chosen
