"""From everyone's labels for one item to the answers that stand."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from moderation.models.label import Answer, Answers, Label


@dataclass
class Majority:
    answers: Answers = field(default_factory=dict)
    votes: dict[str, list[Answer]] = field(default_factory=dict)
    disputed: list[str] = field(default_factory=list)


def possibilities(answer: Answer) -> list[Answer]:
    """A list of harm levels votes for each of them, so "2 or 3" agrees with "3"."""
    return list(answer) if isinstance(answer, list) else [answer]


def count_votes(votes: list[Answer]) -> tuple[Answer, bool]:
    """The answer that most people gave, None in a tie, and whether anyone disagrees."""
    definite = [vote for vote in votes if vote is not None]
    if all(vote == definite[0] for vote in definite):
        return (definite[0] if definite else None), False
    support = Counter(each for vote in definite for each in set(possibilities(vote)))
    most = max(support.values())
    leaders = [each for each, count in support.items() if count == most]
    unanimous = most == len(definite)
    if len(leaders) == 1:
        return leaders[0], not unanimous
    levels = sorted(each for each in leaders if isinstance(each, int))
    return (levels if unanimous else None), not unanimous


def majority(labels: Iterable[Label]) -> Majority:
    """An admin's settlement outranks the moderators, who outrank a file."""
    by_origin = defaultdict(list)
    for label in sorted(labels, key=lambda label: label.at):
        by_origin[label.origin].append(label)

    # One voice a person: what they said themselves replaces what their decision implied.
    voices: dict[str, dict[int | None, Answer]] = defaultdict(dict)
    for label in by_origin[Label.Origin.IMPLIED] + by_origin[Label.Origin.GIVEN]:
        for name, answer in label.answers.items():
            voices[name][label.user_id] = answer

    result = Majority()
    for label in by_origin[Label.Origin.IMPORTED]:
        result.answers |= label.answers
    settled = {
        name: answer for label in by_origin[Label.Origin.SETTLED] for name, answer in label.answers.items()
    }
    for name, said in voices.items():
        votes = list(said.values())
        result.answers[name], contested = count_votes(votes)
        if len(votes) > 1:
            result.votes[name] = votes
        if contested and name not in settled:
            result.disputed.append(name)
    result.answers = {
        name: answer for name, answer in (result.answers | settled).items() if answer is not None
    }
    return result
