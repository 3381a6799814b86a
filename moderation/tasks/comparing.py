from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

lazy import numpy
lazy from scipy.stats import permutation_test
lazy from sklearn.metrics import precision_recall_curve

from ml.conversation import CommentScores, ThreadScores
from moderation.queries.comparison import Change, Comparison, Contest, Performance
from moderation.queries.guesses import Guess, yes_or_no_answers, yes_or_no_guesses
from moderation.queries.lessons import Lesson

MOST_CHANGES_LISTED = 100
CURVE_POINTS = 60


class Judged(NamedTuple):
    """A held-out comment, or with no comment a thread. Everything is by yes-or-no question."""

    thread: int
    comment: int | None
    truth: dict[str, bool]
    current: dict[str, Guess]
    candidate: dict[str, Guess]


class Trial(NamedTuple):
    thread: int
    truth: bool
    current: Guess
    candidate: Guess


def judge(
    lesson: Lesson, old: ThreadScores, new: ThreadScores, thresholds: Mapping[str, float]
) -> Iterator[Judged]:
    def judged(pk: int | None, *sides: CommentScores | ThreadScores) -> Judged:
        guessed = (yes_or_no_guesses(side, thresholds) for side in sides)
        return Judged(lesson.thread_id, pk, yes_or_no_answers(lesson.answers[pk]), *guessed)

    for before, after in zip(old.comments, new.comments, strict=True):
        if before.id in lesson.comments:
            yield judged(lesson.comments[before.id], before, after)
    if None in lesson.answers:
        yield judged(None, old, new)


def compare(items: Iterable[Judged]) -> Comparison:
    trials, changes = defaultdict(list), []
    comments = threats_lost = 0
    for item in items:
        for name in item.truth.keys() & item.current.keys() & item.candidate.keys():
            trials[name].append(
                Trial(item.thread, item.truth[name], item.current[name], item.candidate[name])
            )
        if item.comment is None:
            continue
        comments += 1
        before, after = flags(item.current), flags(item.candidate)
        if before != after:
            borne_out = {item.truth[name] == (name in after) for name in (before ^ after) & item.truth.keys()}
            right = borne_out.pop() if len(borne_out) == 1 else None
            changes.append(
                Change(
                    comment=item.comment,
                    gained=sorted(after - before),
                    lost=sorted(before - after),
                    right=right,
                )
            )
            threats_lost += "threat" in before - after and item.truth.get("threat", True)
    changes.sort(
        key=lambda change: ("threat" not in change.lost, "harm" not in change.lost, change.right is not False)
    )
    return Comparison(
        overall=contest([trial for found in trials.values() for trial in found]),
        by_label={name: contest(found) for name, found in trials.items()},
        comments=comments,
        changed=len(changes),
        changes=changes[:MOST_CHANGES_LISTED],
        threats_lost=threats_lost,
    )


def flags(guessed: dict[str, Guess]) -> set[str]:
    return {name for name, guess in guessed.items() if guess.answer and name != "hostile"}


def contest(trials: Sequence[Trial]) -> Contest:
    errors_added: Counter[int] = Counter()
    for thread, truth, current, candidate in trials:
        errors_added[thread] += (candidate.answer != truth) - (current.answer != truth)
    truths = [trial.truth for trial in trials]
    return Contest(
        answers=len(trials),
        threads=len(errors_added),
        current=performance(truths, [trial.current for trial in trials]),
        candidate=performance(truths, [trial.candidate for trial in trials]),
        p_value=p_value([added for added in errors_added.values() if added]),
    )


def p_value(differences: list[int]) -> float:
    """A paired permutation test over whole threads, whose comments tend to be wrong together."""
    if len(differences) < 2:
        return 1.0
    test = permutation_test((differences,), numpy.sum, permutation_type="samples", batch=1000, random_state=0)
    return float(test.pvalue)


def performance(truths: list[bool], guessed: list[Guess]) -> Performance:
    curve = []
    if any(truths):
        precisions, recalls, _ = precision_recall_curve(truths, [guess.chance for guess in guessed])
        # The best precision at each recall. The last point is the library's own, and no model's.
        best = dict(zip(recalls[:-1].round(3).tolist(), precisions[:-1].round(3).tolist(), strict=True))
        curve = list(best.items())[:: len(best) // CURVE_POINTS + 1]
    outcomes = Counter((truth, bool(guess.answer)) for truth, guess in zip(truths, guessed, strict=True))
    return Performance(
        caught=outcomes[True, True],
        false_alarms=outcomes[False, True],
        missed=outcomes[True, False],
        curve=curve,
    )
