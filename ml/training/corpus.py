"""A corpus is a folder of sets, each SET/{train,dev,test}.jsonl[.gz] in the thread format."""

import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from ml.conversation import Thread


class CorpusError(Exception):
    pass


@dataclass(frozen=True)
class Set:
    name: str
    folder: Path
    threads: list[Thread]

    def open_image(self, reference: str) -> bytes | None:
        path = (self.folder / reference).resolve()
        return path.read_bytes() if path.is_relative_to(self.folder.resolve()) and path.is_file() else None


def read_threads(path: Path) -> list[Thread]:
    threads = []
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    threads.append(Thread.model_validate_json(line))
            except ValidationError as error:
                problem = error.errors()[0]
                place = ".".join(map(str, problem["loc"]))
                raise CorpusError(f"{path}, line {number}: {place} {problem['msg']}") from error
    return threads


def read_split(corpus: Path, split: str, only: Sequence[str] = ()) -> list[Set]:
    paths = sorted(
        path for name in (f"{split}.jsonl", f"{split}.jsonl.gz") for path in corpus.glob(f"*/{name}")
    )
    paths = paths or sorted(corpus.glob(f"{split}.jsonl*"))
    if not paths:
        raise CorpusError(f"{corpus} holds no {split}.jsonl or {split}.jsonl.gz, itself or in its folders.")
    folders = {path: path.parent.resolve() for path in paths}
    if missing := set(only) - {folder.name for folder in folders.values()}:
        raise CorpusError(f"{corpus} has no {split} split of {', '.join(sorted(missing))}.")
    return [
        Set(folder.name, folder, read_threads(path))
        for path, folder in folders.items()
        if not only or folder.name in only
    ]
