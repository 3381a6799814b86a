"""A threat among harmless sentences is drowned out, so a suspicious sentence gets a window of its own."""

from collections.abc import Iterator, Sequence
from itertools import compress, groupby

from ml.harm.ngrams import NgramMember
from ml.outputs import COLUMN
from ml.text.words import SENTENCE_ENDS, Window

LEAST_SENTENCES = 3  # fewer drown nothing
LEAST_WORDS = 4
SUSPICIOUS = -2.2  # the n-gram member's logit for a threat; one ordinary sentence in forty passes it
SENTENCES_AT_ONCE = 8192


def sentences_of(window: Window) -> list[Window]:
    cuts = [0]
    for count, word in enumerate(window, 1):
        if word.endswith(SENTENCE_ENDS) and min(count - cuts[-1], len(window) - count) >= LEAST_WORDS:
            cuts.append(count)
    return [window[start:end] for start, end in zip(cuts, [*cuts[1:], len(window)], strict=True)]


def suspicious(sentences: Sequence[Window], ngrams: NgramMember, least: float = SUSPICIOUS) -> set[Window]:
    distinct, found = list(dict.fromkeys(sentences)), set[Window]()
    for start in range(0, len(distinct), SENTENCES_AT_ONCE):
        part = distinct[start : start + SENTENCES_AT_ONCE]
        found.update(compress(part, (ngrams(part)[:, COLUMN["threat"]] > least).tolist()))
    return found


def isolate_threats(comments: Sequence[list[Window]], ngrams: NgramMember) -> list[list[Window]]:
    """Each comment's windows, cut further."""
    crowded = {
        window: sentences
        for windows in comments
        for window in windows
        if len(sentences := sentences_of(window)) >= (LEAST_SENTENCES if len(windows) == 1 else 2)
    }
    suspects = suspicious([sentence for sentences in crowded.values() for sentence in sentences], ngrams)

    def pieces(window: Window) -> Iterator[Window]:
        for _, run in groupby(crowded.get(window, [window]), suspects.__contains__):
            yield sum(run, ())

    return [[piece for window in windows for piece in pieces(window)] for windows in comments]
