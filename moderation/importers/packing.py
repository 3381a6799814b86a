"""Compressed streams, known by their first bytes."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from compression import zstd
from functools import partial
from typing import Any
from zipfile import BadZipFile

# zipfile raises RuntimeError for a password, and NotImplementedError for an unknown compression.
DAMAGE = (OSError, EOFError, BadZipFile, RuntimeError, zlib.error, lzma.LZMAError, zstd.ZstdError)
# The monthly Reddit dumps declare the largest window there is.
LARGEST_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}

OPENERS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"\x28\xb5\x2f\xfd": partial(zstd.open, options=LARGEST_WINDOW),
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


def unpacked(stream: io.BufferedReader[Any]) -> Any:
    start = stream.peek(8)
    return next((opener(stream) for magic, opener in OPENERS.items() if re.match(magic, start)), stream)
