"""What a community's rule may hang on: a word, a link's host, or a comment's shortness."""

import string
import zlib
from collections import defaultdict
from collections.abc import Sequence

from ml.text.words import Word

SHORT_LENGTHS = (2, 4, 8)


def cues_in(words: Sequence[Word]) -> dict[int, list[int]]:
    """Each cue with the places of the words that carry it. Cues are hashed, so a model holds no text."""
    places = defaultdict(list)
    for place, word in enumerate(words):
        for piece in word.plain.split():
            places[piece.strip(string.punctuation) or piece].append(place)
    for length in SHORT_LENGTHS:
        if 0 < len(words) < length:
            places[f"under {length} words"] = list(range(len(words)))
    return {zlib.crc32(cue.encode()): carriers for cue, carriers in places.items()}
