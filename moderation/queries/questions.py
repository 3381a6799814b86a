"""What a moderator can be asked about a comment or a thread, and what a rule can imply."""

import json
from dataclasses import dataclass

from ml.conversation import REASONS
from moderation.models import Rule
from moderation.models.label import Answer, Answers

YES_OR_NO: tuple[tuple[Answer, str], ...] = ((True, "Yes"), (False, "No"))
HARM_LEVELS: tuple[tuple[Answer, str], ...] = ((0, "None"), (1, "Hostile"), (2, "Harmful"), (3, "Threat"))


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    key: str
    help: str
    choices: tuple[tuple[Answer, str], ...] = YES_OR_NO

    @property
    def by_form_value(self) -> dict[str, Answer]:
        return {json.dumps(answer): answer for answer in (*(value for value, _ in self.choices), None)}

    def accepts(self, answer: object) -> bool:
        # True == 1 in Python, so the type has to match as well.
        if self.choices is HARM_LEVELS and isinstance(answer, list):
            return bool(answer) and all(type(level) is int and self.accepts(level) for level in answer)
        return answer is None or any(
            type(answer) is type(value) and answer == value for value, _ in self.choices
        )

    def say(self, answer: Answer) -> str:
        if answer is None:
            return "Can't tell"
        possible = answer if isinstance(answer, list) else [answer]
        return " or ".join(words for value, words in self.choices if value in possible)


COMMENT_QUESTIONS = (
    Question("off_topic", "Off topic", "o", "Unrelated to the post, its image or what its author needs."),
    Question("new_topic", "New topic", "n", "Starts from the post, then opens a different subject."),
    Question("spam", "Spam", "s", "Adverts, self-promotion, scams, bot notices or gibberish."),
    Question("toxic", "Toxic", "t", "Insults, harasses or threatens. Bluntness is not toxic."),
    Question(
        "harm",
        "Harm",
        "h",
        "From abuse, through hatred or wishing harm, to urging violence.",
        HARM_LEVELS,
    ),
    Question("gender", "Gender", "g", "Hostile or divisive about gender or sexuality."),
    Question("religion", "Religion", "r", "Hostile or divisive about a faith or its followers."),
    Question("descent", "Descent", "d", "Hostile or divisive about race, ethnicity or origin."),
    Question("caste", "Caste", "c", "Hostile or divisive about caste or class."),
    Question("political", "Political", "p", "Hostile or divisive about a political side."),
)
THREAD_QUESTIONS = (
    Question("collaborative", "Collaborative", "c", "People build on each other's ideas and get somewhere."),
    Question("idea_flow", "Idea flow", "i", "Ideas keep to the subject and grow with each turn."),
    Question("reference", "Reference", "r", "Comments quote, name or answer earlier ones."),
    Question("sentiment", "Sentiment", "s", "Mostly warm or polite, beyond neutral."),
    Question("balance", "Balance", "b", "Several people add a similar amount of substance."),
    Question("back_and_forth", "Back and forth", "f", "The same people keep taking up each other's points."),
    Question("questions", "Questions", "q", "Real questions carry the discussion forward."),
    Question("engagement", "Engagement", "e", "Comments show effort, beyond quips and bare links."),
    Question("rudeness", "Rudeness", "d", "Someone is spoken to rudely or abusively."),
    Question("controversy", "Controversy", "v", "People argue for opposite sides."),
)
QUESTIONS = {question.name: question for question in COMMENT_QUESTIONS + THREAD_QUESTIONS}

# What removing a comment under a rule says of it.
IMPLICATIONS: dict[str, Answers] = {
    **{reason: {reason: True} for reason in REASONS},
    Rule.Implies.HARM: {"harm": [2, 3]},
    Rule.Implies.THREAT: {"harm": 3},
}
