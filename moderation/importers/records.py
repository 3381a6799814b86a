"""Reaching into JSON of any shape by dotted paths. What is absent or of another type is empty."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

Record = dict[str, Any]


def value(record: object, *paths: str) -> Any:
    """What stands at the first path that leads anywhere."""
    for path in paths:
        found = record
        for key in path.split("."):
            found = found.get(key) if isinstance(found, dict) else None
        if found is not None:
            return found
    return None


def words(record: object, *paths: str) -> str:
    for path in paths:
        found = record.get(path) if isinstance(record, dict) and "." not in path else value(record, path)
        if type(found) in (str, int, float) and found != "":
            return str(found)
    return ""


def body(record: object, *paths: str) -> str | None:
    """Unlike `words`, tells an empty text from none at all."""
    return words(record, *paths) or ("" if value(record, *paths) == "" else None)


def each(record: object, path: str) -> list[Record]:
    found = value(record, path)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def count(found: Any) -> int | None:
    """A whole number that fits the database's column."""
    try:
        number = int(float(found))
    except TypeError, ValueError, OverflowError:
        return None
    return number if abs(number) < 2**31 else None


def walk(
    roots: list[Record], children: Callable[[Record], Iterable[Record]]
) -> Iterator[tuple[Record, Record | None]]:
    """Each node with its parent, in reading order, however deep the tree."""
    stack: list[tuple[Record, Record | None]] = [(root, None) for root in reversed(roots)]
    while stack:
        node, parent = stack.pop()
        yield node, parent
        stack.extend((child, node) for child in reversed(list(children(node))))
