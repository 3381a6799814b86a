"""One item's questions, with what the model and each person says."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.contrib.auth.models import User

from moderation.models import Comment, Label, LabelRequest, Thread
from moderation.models.label import Answer, Answers
from moderation.queries.guesses import Guess, guesses
from moderation.queries.majority import majority
from moderation.queries.questions import COMMENT_QUESTIONS, THREAD_QUESTIONS, Question
from moderation.queries.reasons import current_score
from moderation.queries.thresholds import thresholds_for


@dataclass(frozen=True)
class Row:
    question: Question
    guess: Guess | None = None
    answered: bool = False
    own: Answer = None
    labels: list[Label] = field(default_factory=list)
    standing: Answer = None
    disputed: bool = False

    @property
    def said(self) -> list[tuple[Label, str]]:
        return [(label, self.question.say(label.answers[self.question.name])) for label in self.labels]

    @property
    def guess_words(self) -> str:
        return self.question.say(self.guess.answer) if self.guess else ""

    @property
    def standing_words(self) -> str:
        return self.question.say(self.standing)

    @property
    def options(self) -> list[tuple[str, str, bool]]:
        """Each choice's value in a form, its words, and whether it is this person's answer."""
        return [
            (posted, self.question.say(answer), self.answered and answer == self.own)
            for posted, answer in self.question.by_form_value.items()
        ]


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    blind: bool
    outdated: bool


def rows_for(
    questions: Collection[Question], labels: Collection[Label], user: User, guessed: dict[str, Guess]
) -> list[Row]:
    own: Answers = next(
        (each.answers for each in labels if each.origin == Label.Origin.GIVEN and each.user == user), {}
    )
    result = majority(labels)
    return [
        Row(
            question,
            guess=guessed.get(question.name),
            answered=question.name in own,
            own=own.get(question.name),
            labels=[label for label in labels if question.name in label.answers],
            standing=result.answers.get(question.name),
            disputed=question.name in result.disputed,
        )
        for question in questions
    ]


def sheet_for(user: User, item: Comment | Thread) -> Sheet:
    if isinstance(item, Comment):
        questions, community, stored = COMMENT_QUESTIONS, item.thread.community, item.labels.all()
        wanted = item.label_requests.filter(
            purpose=LabelRequest.Purpose.SECOND_OPINION, closed_at=None
        ).exists()
    else:
        questions, community, stored = THREAD_QUESTIONS, item.community, item.labels.filter(comment=None)
        wanted = False
    labels = list(stored.select_related("user").order_by("at"))
    current = [label for label in labels if not label.outdated]
    blind = wanted and not any(label.user == user for label in current)
    scores = current_score(item) if isinstance(item, Comment) else getattr(item, "score", None)
    guessed = guesses(scores, thresholds_for(community))
    return Sheet(
        rows_for(questions, [] if blind else current, user, guessed), blind, len(current) < len(labels)
    )


def blank_rows() -> list[Row]:
    """For the labelling queue, where nothing may hint at an answer and most answers are no."""
    return [Row(each, answered=True, own=0 if each.name == "harm" else False) for each in COMMENT_QUESTIONS]
