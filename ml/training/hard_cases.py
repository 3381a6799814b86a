"""What each fine-tuned encoder learns from: the kind of text that it will be asked about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import torch

from ml.encoders.english import OTHER_SCRIPTS
from ml.harm.isolation import isolate_threats, suspicious
from ml.harm.ngrams import NgramMember
from ml.harm.second_opinion import doubt
from ml.outputs import ANY_WINDOW, COLUMN, columns
from ml.training.examples import Example
from ml.training.written import WRITTEN

MOST_WINDOWS = 2  # in a longer comment, too much of the work would go to calm text
ROMANISED_SHARE = 0.33  # pretraining saw little of it, so n-grams do better there at any length of training
HOSTILE_PER_SET = 3200
HARD_CALM_SHARE, EASY_CALM_REPEATS = 0.12, 0.015
MOST_REPEATS = 2.0
OTHER_THREATS_SHARE = 0.3
SUSPECT_LOGIT = -3.0


def foreign_examples(examples: Sequence[Example]) -> list[Example]:
    return [
        each
        if OTHER_SCRIPTS.search(" ".join(each.windows[0]))
        else replace(each, repeats=each.repeats * ROMANISED_SHARE)
        for each in examples
        if not each.row[COLUMN["english"]] and len(each.windows) <= MOST_WINDOWS
    ]


def foreign_threat_examples(examples: Sequence[Example]) -> list[Example]:
    """The small sets, which hold the direct threats and their look-alikes, and a share of other threats."""
    return [
        replace(each, repeats=MOST_REPEATS if each.repeats > MOST_REPEATS else OTHER_THREATS_SHARE)
        for each in examples
        if not each.row[COLUMN["english"]] and len(each.windows) == 1
        if each.repeats > MOST_REPEATS or each.row[COLUMN["threat"]] == 1
    ]


@torch.no_grad()
def hardest_windows(calm: Sequence[Example], ngrams: NgramMember) -> list[Example]:
    """Each calm comment cut to the window that looks worst, from the worst comment down."""
    if not calm:
        return []
    windows = [window for each in calm for window in each.windows]
    logits = torch.cat([ngrams(windows[start : start + 8192]) for start in range(0, len(windows), 8192)])
    doubts = doubt(logits).split([len(each.windows) for each in calm])
    ranked = sorted(zip(calm, doubts, strict=True), key=lambda pair: -float(pair[1].max()))
    return [replace(each, windows=[each.windows[int(own.argmax())]]) for each, own in ranked]


def english_examples(examples: Sequence[Example], ngrams: NgramMember) -> list[Example]:
    """What is hostile, and what only looks it."""
    small, hostile, calm = [], [], []
    for each in examples:
        answers = [each.row[column] for column in columns(*ANY_WINDOW)]
        if not each.row[COLUMN["english"]]:
            continue
        if each.repeats > 1 or each.source == WRITTEN:  # small sets are seen whole
            small.append(replace(each, repeats=min(each.repeats, MOST_REPEATS)))
        elif 1 in answers and len(each.windows) <= MOST_WINDOWS:
            hostile.append(each)
        elif 0 in answers and 1 not in answers:
            calm.append(each)
    sizes = Counter(each.source for each in hostile)
    hostile = [
        replace(each, repeats=1 if each.row[COLUMN["threat"]] == 1 else share)
        for each in hostile
        if (share := min(HOSTILE_PER_SET / sizes[each.source], 1))
    ]
    room = {name: size * HARD_CALM_SHARE for name, size in Counter(each.source for each in calm).items()}
    chosen = small + hostile
    for each in hardest_windows(calm, ngrams):
        room[each.source] -= 1
        chosen.append(replace(each, repeats=1 if room[each.source] >= 0 else EASY_CALM_REPEATS))
    return chosen


@torch.no_grad()
def threat_examples(examples: Sequence[Example], ngrams: NgramMember) -> list[Example]:
    """Threats, and the harmless sentences that scoring would take out of their comments as suspects."""
    english = [each for each in examples if each.row[COLUMN["english"]]]
    threats = [each for each in english if each.row[COLUMN["threat"]] == 1 and len(each.windows) == 1]
    calm = [each for each in english if each.row[COLUMN["hostile"]] == 0 and each.source != WRITTEN]
    pieces = isolate_threats([each.windows for each in calm], ngrams)
    alone = [
        replace(each, windows=[piece], repeats=1)
        for each, own in zip(calm, pieces, strict=True)
        for piece in own
    ]
    suspects = suspicious([each.windows[0] for each in alone], ngrams, SUSPECT_LOGIT)
    written = [
        replace(each, repeats=1)
        for each in english
        if each.source == WRITTEN and each.row[COLUMN["threat"]] == 0
    ]
    return (
        [replace(each, repeats=min(each.repeats, MOST_REPEATS) / 2) for each in threats]
        + written
        + [each for each in alone if each.windows[0] in suspects]
    )
