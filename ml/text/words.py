"""Text as the models read it: plain words that remember where they stood, in short windows."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

WINDOW_CHARACTERS = 320
SENTENCE_ENDS = (".", "!", "?", "।", "。")

WORD = re.compile(
    r"(?P<link>https?://[^\s)\]>]+)"
    r"|(?P<spaced>(?<!\S)(?:[a-zA-Z][ .\-_]){3,30}[a-zA-Z](?![\w'’]))"  # i d i o t
    r"|(?:(?!https?://)\S){1,40}"  # scripts without spaces come in pieces
)
# Format characters, Latin accents, variation selectors and blank fillers.
INVISIBLE = re.compile(
    "[\u00ad\u0300-\u036f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e0fff]"
)
LOOK_ALIKES = str.maketrans(
    "асԁеһіјӏорԛѕԝхуАВСЕНІЈКМОРЅТХУαεικνορτυχΑΒΕΖΗΙΚΜΝΟΡΤΥΧıɡɑᴀʙᴄᴅᴇɢʜɪᴊᴋʟᴍɴᴏᴘʀᴛᴜᴠᴡʏᴢ",
    "acdehijlopqswxyABCEHIJKMOPSTXYaeikvoptuxABEZHIKMNOPTYXigaabcdeghijklmnoprtuvwyz",
)
PLAIN_MARKS = str.maketrans("‘’“”", "''\"\"")
LATIN = re.compile("[a-zA-Z]")
GREEK_OR_CYRILLIC = re.compile("[\u0370-\u052f]")
STRETCHED = re.compile(r"(\D)\1{3,}")


class Word(NamedTuple):
    start: int
    end: int
    plain: str


Window = tuple[str, ...]


@lru_cache(maxsize=100_000)
def plain_word(word: str, among_latin: bool) -> str:
    if not word.isascii():
        word = INVISIBLE.sub("", unicodedata.normalize("NFKD", word)).translate(PLAIN_MARKS)
        unmasked = word.translate(LOOK_ALIKES)
        # Real Russian or Greek keeps its letters.
        if LATIN.search(word) or (among_latin and not GREEK_OR_CYRILLIC.search(unmasked)):
            word = unmasked
        word = unicodedata.normalize("NFC", word)
    return STRETCHED.sub(r"\1\1\1", word.lower()).strip()


def plain_link(link: str) -> str:
    host, _, path = link.lower().partition("://")[2].partition("/")
    slug = re.findall(r"(?<![a-z0-9])[a-z]{3,15}(?![a-z0-9])", path.partition("?")[0])
    return " ".join(["http", host.removeprefix("www.")[:40], *slug[:4]])


def split_words(text: str) -> list[Word]:
    among_latin = text.isascii() or not GREEK_OR_CYRILLIC.search(text.translate(LOOK_ALIKES))
    words = []
    for match in WORD.finditer(text):
        if match.lastgroup == "link":
            plain = plain_link(match[0])
        else:
            plain = plain_word(match[0][::2] if match.lastgroup == "spaced" else match[0], among_latin)
        if plain:
            words.append(Word(*match.span(), plain))
    return words


def split_windows(words: Sequence[Word]) -> Iterator[Window]:
    """Every word once, in order. A window ends with a sentence where it can."""
    window: list[str] = []
    size = 0
    for word in words:
        while window and size + len(word.plain) > WINDOW_CHARACTERS:
            ends = [count for count, plain in enumerate(window, 1) if plain.endswith(SENTENCE_ENDS)]
            cut = ends[-1] if ends and ends[-1] > len(window) // 3 else len(window)
            yield tuple(window[:cut])
            window = window[cut:]
            size = sum(len(plain) + 1 for plain in window)
        window.append(word.plain)
        size += len(word.plain) + 1
    if window:
        yield tuple(window)


def windows_of(text: str) -> list[Window]:
    return list(split_windows(split_words(text)))
