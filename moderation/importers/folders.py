"""Where a thread file's images are: beside it on disk, or beside it in its ZIP."""

import posixpath
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import unquote
from zipfile import ZipFile

from moderation.importers import limits
from moderation.importers.packing import DAMAGE


def last_name(reference: str) -> str:
    return posixpath.basename(reference.replace("\\", "/"))


@dataclass(frozen=True)
class Folder:
    root: Path | ZipFile
    inside: str = ""

    def read(self, reference: str) -> bytes | None:
        """Never more than one byte past the limit, and never from outside the root."""
        path = reference.replace("\\", "/")
        for name in dict.fromkeys([path, unquote(path)]):
            try:
                with self.open(posixpath.normpath(posixpath.join(self.inside, name))) as stream:
                    return stream.read(limits.IMAGE_BYTES + 1)
            except (KeyError, ValueError, *DAMAGE):
                continue
        return None

    def open(self, name: str) -> IO[bytes]:
        if isinstance(self.root, ZipFile):
            return self.root.open(name)
        path = (self.root / name).resolve()
        if not (path.is_relative_to(self.root.resolve()) and path.is_file()):
            raise FileNotFoundError(name)
        return path.open("rb")
