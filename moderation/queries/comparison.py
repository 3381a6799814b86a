"""How a candidate did against the model in use, as stored with its version."""

from pydantic import BaseModel

# A difference counts as real when luck alone would give one as large less often than this.
SURE = 0.05
# Warnings come sooner than praise.
SUSPECT = 0.2


class Performance(BaseModel):
    caught: int
    false_alarms: int
    missed: int
    curve: list[tuple[float, float]]  # recall, precision

    @property
    def errors(self) -> int:
        return self.false_alarms + self.missed

    @property
    def present(self) -> int:
        return self.caught + self.missed

    @property
    def precision(self) -> float | None:
        return self.caught / flagged if (flagged := self.caught + self.false_alarms) else None

    @property
    def recall(self) -> float | None:
        return self.caught / self.present if self.present else None


class Contest(BaseModel):
    """Both models on the same answers."""

    answers: int
    threads: int
    current: Performance
    candidate: Performance
    p_value: float

    @property
    def errors_added(self) -> int:
        return self.candidate.errors - self.current.errors

    @property
    def has_cases(self) -> bool:
        return bool(self.current.present or self.current.errors or self.candidate.errors)

    @property
    def has_curves(self) -> bool:
        """A curve needs some of each answer."""
        return 1 < self.current.present < self.answers

    @property
    def is_sure(self) -> bool:
        return self.p_value < SURE


class Change(BaseModel):
    """Holds no text, which erasing could not reach here."""

    comment: int
    gained: list[str]
    lost: list[str]
    # Whether the labels bear the change out; None where they are silent or say both.
    right: bool | None


class Comparison(BaseModel):
    overall: Contest
    by_label: dict[str, Contest]
    comments: int
    changed: int
    changes: list[Change]
    # Flags of a threat that would go, although no label says that they were wrong.
    threats_lost: int

    @property
    def worse_labels(self) -> list[str]:
        return [
            name for name, each in self.by_label.items() if each.errors_added > 0 and each.p_value < SUSPECT
        ]
