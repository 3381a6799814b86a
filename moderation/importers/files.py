"""Looks inside folders, ZIPs and compressed files, by content, and gives each plain file in them."""

import io
import json
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from moderation.importers import limits
from moderation.importers.findings import Unreadable
from moderation.importers.folders import Folder
from moderation.importers.packing import DAMAGE, unpacked

ZIP = b"PK\x03\x04"
IMAGE = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP|\0\0..ftyp", re.DOTALL)
HEAD_BYTES = 65_536


class Metered(io.RawIOBase):
    """Tells `watch` how far the stream has been read. It may raise."""

    def __init__(self, stream: Any, watch: Callable[[int], None]) -> None:
        self.stream, self.watch, self.total = stream, watch, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self.stream.readinto(buffer)
        self.total += size
        self.watch(self.total)
        return size


@dataclass
class File:
    name: str
    size: int
    opener: Callable[[], IO[bytes]]
    folder: Folder
    named_by_user: bool
    on_read: Callable[[int], None] = lambda position: None

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with self.opener() as raw:
            packed = io.BufferedReader(Metered(raw, self.on_read), HEAD_BYTES)
            yield io.BufferedReader(Metered(unpacked(packed), partial(check_unpacked, self.size)), HEAD_BYTES)

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        with self.binary() as stream:
            yield io.TextIOWrapper(stream, json.detect_encoding(self.head))

    @cached_property
    def head(self) -> bytes:
        with self.binary() as stream:
            return stream.read(HEAD_BYTES)


def check_unpacked(packed: int, size: int) -> None:
    if size > max(limits.UNPACKED_BYTES, packed * limits.UNPACKED_RATIO):
        raise Unreadable(
            f"It unpacks to more than {limits.UNPACKED_BYTES // limits.MB} MB and more than "
            f"{limits.UNPACKED_RATIO} times its size, which is past the limit."
        )


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Whatever stops the reading comes out as Unreadable, with the file's name."""
    try:
        yield
    except Unreadable as error:
        error.file = error.file or name
        raise
    except UnicodeError as error:
        cause = "The text is not UTF-8. Save it as UTF-8 (in Excel, “CSV UTF-8”) and try again."
        raise Unreadable(cause, file=name) from error
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"It is damaged, cut short or locked ({error})"
        raise Unreadable(f"{cause}.", file=name) from error


def files_in(path: Path, archives: ExitStack) -> Iterator[File]:
    """Archives stay open until `archives` closes, since their images are read later."""
    is_folder = path.is_dir()
    root = path if is_folder else path.parent
    for found in sorted(filter(Path.is_file, path.rglob("*"))) if is_folder else [path]:
        name = found.relative_to(root).as_posix()
        if is_folder and (is_litter(name) or found.is_symlink()):
            continue
        with blaming(name):
            folder = Folder(root, posixpath.dirname(name))
            file = File(name, found.stat().st_size, partial(io.FileIO, found), folder, not is_folder)
            if file.head.startswith(ZIP):
                archive = archives.enter_context(ZipFile(found))
                check_archive(archive, file.size)
                yield from [file] if is_workbook(archive) else members(archive, name)
            elif not IMAGE.match(file.head):
                yield file


def members(archive: ZipFile, name: str) -> Iterator[File]:
    for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
        if not entry.is_dir() and not is_litter(entry.filename):
            folder = Folder(archive, posixpath.dirname(entry.filename))
            opener = partial(archive.open, entry)
            file = File(f"{name}/{entry.filename}", entry.compress_size, opener, folder, False)
            if not IMAGE.match(file.head):
                yield file


def check_archive(archive: ZipFile, size: int) -> None:
    if len(archive.infolist()) > limits.ARCHIVE_FILES:
        raise Unreadable(f"It holds more than {limits.ARCHIVE_FILES:,} files, which is past the limit.")
    check_unpacked(size, sum(entry.file_size for entry in archive.infolist()))


def is_workbook(archive: ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def is_litter(name: str) -> bool:
    """DiscordChatExporter's media folder holds whatever people attached, tables included."""
    is_hidden = posixpath.basename(name).startswith((".", "~$"))
    return is_hidden or name.startswith("__MACOSX/") or "_Files/" in name
