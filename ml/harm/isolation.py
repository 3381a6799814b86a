"""A threat among harmless sentences is drowned out, so a suspicious sentence gets a window of its own."""

from collections.abc import Iterator, Sequence
from itertools import groupby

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


def isolate_threats(comments: Sequence[list[Window]], ngrams: NgramMember) -> None:
    """Cuts each comment's windows further, in place."""
    crowded = {
        window: sentences
        for windows in comments
        for window in windows
        if len(sentences := sentences_of(window)) >= (LEAST_SENTENCES if len(windows) == 1 else 2)
    }
    distinct = list({sentence: None for sentences in crowded.values() for sentence in sentences})
    suspicious: set[Window] = set()
    for start in range(0, len(distinct), SENTENCES_AT_ONCE):
        part = distinct[start : start + SENTENCES_AT_ONCE]
        logits = ngrams(part)[:, COLUMN["threat"]].tolist()
        suspicious.update(
            sentence for sentence, logit in zip(part, logits, strict=True) if logit > SUSPICIOUS
        )

    def pieces(window: Window) -> Iterator[Window]:
        for _, run in groupby(crowded.get(window, [window]), suspicious.__contains__):
            yield sum(run, ())

    for windows in comments if suspicious else ():
        windows[:] = [piece for window in windows for piece in pieces(window)]
