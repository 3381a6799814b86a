"""The yes-or-no questions asked of every comment, in the order of the models' columns."""

from ml.conversation import REASONS, TARGETS

LEVELS = ("hostile", "harm", "threat")  # level 1, 2 and 3, each "or worse"
JUDGED = (*REASONS, *LEVELS, *TARGETS)
OUTPUTS = (*JUDGED, "attack_next", "english")
TOPIC_REASONS = ("off_topic", "new_topic")
# One window is enough for these. The others describe the comment as a whole.
ANY_WINDOW = ("toxic", *LEVELS, *TARGETS)

COLUMN = {name: column for column, name in enumerate(OUTPUTS)}


def columns(*names: str) -> list[int]:
    return [COLUMN[name] for name in names]
