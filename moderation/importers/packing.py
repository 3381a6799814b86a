"""Compressed streams, known by their first bytes."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from typing import IO, Any
from zipfile import BadZipFile

import zstandard

# zipfile raises RuntimeError for a password, and NotImplementedError for an unknown compression.
DAMAGE = (OSError, EOFError, BadZipFile, RuntimeError, zlib.error, lzma.LZMAError, zstandard.ZstdError)
# The monthly Reddit dumps declare the largest window there is.
ZSTANDARD_WINDOW = 2**31
# This much can unpack to 32 MB at most.
ZSTANDARD_STEP = 1024


class ZstandardFile(io.RawIOBase):
    """The library's own reader takes a file that is cut short for a whole one."""

    def __init__(self, packed: IO[bytes]) -> None:
        self.pieces, self.piece = self.unpack(packed), io.BytesIO()

    def readinto(self, buffer: Any) -> int:
        while not (size := self.piece.readinto(buffer)) and (piece := next(self.pieces, None)) is not None:
            self.piece = io.BytesIO(piece)
        return size

    @staticmethod
    def unpack(packed: IO[bytes]) -> Iterator[bytes]:
        decoder, frame, rest = zstandard.ZstdDecompressor(max_window_size=ZSTANDARD_WINDOW), None, b""
        while step := rest or packed.read(ZSTANDARD_STEP):
            frame = frame or decoder.decompressobj()
            yield frame.decompress(step)
            frame, rest = (None, frame.unused_data) if frame.eof else (frame, b"")
        if frame:
            raise EOFError("the compressed data ends early")


OPENERS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"\x28\xb5\x2f\xfd": ZstandardFile,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


def unpacked(stream: "io.BufferedReader[Any]") -> Any:
    start = stream.peek(8)
    return next((opener(stream) for magic, opener in OPENERS.items() if re.match(magic, start)), stream)
