"""What went wrong in a file. No message holds a comment's text, since reports outlive erasing."""

from dataclasses import dataclass, field

from pydantic import ValidationError

from ml.conversation import storable
from moderation.importers import limits


@dataclass(frozen=True)
class Problem:
    file: str
    line: int | None
    cause: str
    skipped: bool = False

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


class Unreadable(Exception):
    def __init__(self, cause: str, line: int | None = None, file: str = "") -> None:
        self.cause, self.line, self.file = cause, line, file

    def __str__(self) -> str:
        return str(storable(str(Problem(self.file, self.line, self.cause))))


class Unrecognised(Unreadable):
    """Not an export at all, which is no fault in a folder or an archive that holds other things too."""


class Empty(Unrecognised):
    """No fault beside other files either: the last page of an export is often empty."""


@dataclass
class Findings:
    skipped: int = 0
    noted: int = 0
    problems: list[Problem] = field(default_factory=list)

    def add(self, problem: Problem) -> None:
        self.skipped += problem.skipped
        self.noted += not problem.skipped
        if (self.skipped if problem.skipped else self.noted) <= limits.PROBLEMS_LISTED:
            self.problems.append(problem)


def first_fault(error: ValidationError) -> str:
    fault = error.errors(include_input=False)[0]
    names = [str(name) for name in fault["loc"] if "[" not in str(name)]
    return f"has a wrong value for {'.'.join(names)[:80]}: {fault['msg']}"
