"""The model's answers to the questions that moderators are asked."""

from collections.abc import Mapping
from typing import NamedTuple

from ml.conversation import CommentScores, ThreadScores
from ml.flags import LEVEL_THRESHOLDS, harm_level
from ml.teaching import chances
from moderation.models import CommentScore, ThreadScore
from moderation.models.label import Answer
from moderation.models.score import FLAGGING

BEHAVIOUR_THRESHOLD = 0.5

AnyScores = CommentScore | CommentScores | ThreadScore | ThreadScores


class Guess(NamedTuple):
    answer: bool | int
    chance: float


def guesses(scores: AnyScores | None, thresholds: Mapping[str, float]) -> dict[str, Guess]:
    """By question. The chance is that of "yes", or of the harm level named."""
    if scores is None:
        return {}
    if isinstance(scores, ThreadScore | ThreadScores):
        behaviours = (scores.behaviours or {}).items()
        found = {str(name): Guess(chance >= BEHAVIOUR_THRESHOLD, chance) for name, chance in behaviours}
        if (chance := scores.collaborative) is not None:
            found["collaborative"] = Guess(chance >= thresholds["collaborative"], chance)
        return found
    scores = scores.as_scores(measures=FLAGGING) if isinstance(scores, CommentScore) else scores
    found = {name: Guess(chance >= thresholds[name], chance) for name, chance in chances(scores).items()}
    if scores.harm_levels:
        level = harm_level(scores.harm_levels, thresholds)
        found["harm"] = Guess(level, scores.harm_levels[level])
    return found


def yes_or_no_guesses(
    scores: CommentScores | ThreadScores, thresholds: Mapping[str, float]
) -> dict[str, Guess]:
    """With the harm level as three questions: hostile, harm and threat, each "or worse"."""
    found = guesses(scores, thresholds)
    if isinstance(scores, CommentScores) and scores.harm_levels:
        guessed = found["harm"].answer
        for level, name in LEVEL_THRESHOLDS.items():
            found[name] = Guess(guessed >= level, sum(scores.harm_levels[level:]))
    return found


def yes_or_no_answers(answers: Mapping[str, Answer]) -> dict[str, bool]:
    """The same for people's answers. "Level 2 or 3" says nothing of whether it is a threat."""
    found = {name: answer for name, answer in answers.items() if isinstance(answer, bool)}
    harm = answers.get("harm")
    possible = [each for each in (harm if isinstance(harm, list) else [harm]) if isinstance(each, int)]
    for level, name in LEVEL_THRESHOLDS.items():
        if len(outcomes := {each >= level for each in possible}) == 1:
            found[name] = outcomes.pop()
    return found
