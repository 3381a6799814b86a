"""The one shape of data: what importers give, the models read and `checkrail score` prints."""

import re
from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

Reason = Literal["off_topic", "new_topic", "spam", "toxic"]
Target = Literal["gender", "religion", "descent", "caste", "political"]
Behaviour = Literal[
    "idea_flow",
    "reference",
    "sentiment",
    "balance",
    "back_and_forth",
    "questions",
    "engagement",
    "rudeness",
    "controversy",
]
HarmLevel = Literal[0, 1, 2, 3]

REASONS: tuple[Reason, ...] = get_args(Reason)
TARGETS: tuple[Target, ...] = get_args(Target)
BEHAVIOURS: tuple[Behaviour, ...] = get_args(Behaviour)
HORIZONS = (1, 3, 5)
TOMBSTONES = frozenset({"[deleted]", "[removed]"})

UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(value: object) -> object:
    """Databases refuse NUL and lone surrogates. One character replaces one, so offsets hold."""
    if value is None:
        return ""
    if not isinstance(value, str) or (value.isascii() and "\0" not in value):
        return value
    return UNSTORABLE.sub("\ufffd", value)


Text = Annotated[str, BeforeValidator(storable)]
# To four places. round(value, 4) goes through text, and is a fifth of a long reply's time.
Probability = Annotated[float, PlainSerializer(lambda value: round(value * 1e4) / 1e4, return_type=float)]
WordWeight = tuple[int, int, Probability]


class Shape(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class CommentLabels(Shape):
    """A label that is absent is unknown, not false."""

    off_topic: bool | None = None
    new_topic: bool | None = None
    spam: bool | None = None
    toxic: bool | None = None
    harm: HarmLevel | list[HarmLevel] | None = None
    targets: dict[Target, bool] = Field(default_factory=dict)
    spans: list[tuple[int, int]] | None = None


class ThreadLabels(Shape):
    collaborative: bool | None = None
    behaviours: dict[Behaviour, bool] = Field(default_factory=dict)
    derails: bool | None = None


class Comment(Shape):
    text: Text
    id: Text = ""
    parent_id: Text = ""
    author: Text = ""
    created_at: datetime | None = None
    score: int | None = None
    deleted: bool = False
    images: list[Text] = Field(default_factory=list)
    labels: CommentLabels | None = None

    @property
    def is_gone(self) -> bool:
        return self.deleted or self.text.strip() in TOMBSTONES


class Thread(Shape):
    comments: list[Comment] = Field(default_factory=list)
    id: Text = ""
    community: Text = ""
    title: Text = ""
    text: Text = ""
    author: Text = ""
    created_at: datetime | None = None
    url: Text = ""
    flat: bool = False
    images: list[Text] = Field(default_factory=list)
    labels: ThreadLabels | None = None
    language: Text = ""
    slice: Text = ""


class CommentScores(Shape):
    """What cannot be judged is None, never 0."""

    id: str
    flags: list[str] = Field(default_factory=list)
    derailed: Probability | None = None
    off_topic: Probability | None = None
    new_topic: Probability | None = None
    spam: Probability | None = None
    toxic: Probability | None = None
    harm: HarmLevel | None = None
    harm_levels: list[Probability] | None = None
    targets: dict[Target, Probability] | None = None
    forecast: dict[str, Probability] | None = None
    attack_forecast: Probability | None = None
    explanation: dict[str, list[WordWeight]] | None = Field(None, exclude_if=lambda value: value is None)
    context: dict[str, dict[str, Probability]] | None = Field(None, exclude_if=lambda value: value is None)
    # All that a later reply needs of this comment, so that it is never read twice.
    state: bytes = Field(b"", exclude=True, repr=False)


class ThreadScores(Shape):
    id: str
    model: str
    collaborative: Probability | None = None
    behaviours: dict[Behaviour, Probability] | None = None
    comments: list[CommentScores] = Field(default_factory=list)
    # The ids of the comments that show each behaviour most.
    evidence: dict[Behaviour, list[str]] = Field(default_factory=dict, exclude=True)
    state: bytes = Field(b"", exclude=True, repr=False)
