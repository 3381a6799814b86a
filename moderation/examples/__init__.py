"""Invented threads that show what the models look for. They are scored, but never trained on."""

from importlib.util import find_spec
from pathlib import Path

from moderation.importers import ImportedThread, read_files

COMMUNITY = "Examples"


def example_threads() -> list[ImportedThread]:
    with read_files([Path(__file__).with_name("threads.json")]) as reading:
        return [thread.model_copy(update={"source": "example"}) for thread in reading.threads()]


def open_photo(name: str) -> bytes:
    """The two photos that scikit-learn ships, found without the cost of importing it."""
    package = Path(str(getattr(find_spec("sklearn"), "origin", ""))).parent
    return (package / "datasets" / "images" / name).read_bytes()
