"""What the model misses, from the random unflagged comments in the labelling queue."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ml.conversation import REASONS
from moderation.models import Community, LabelRequest
from moderation.models.label import Answer
from moderation.queries.guesses import yes_or_no_answers

LATEST_CHECKS = 500
FEWEST_CHECKS = 20
Z_95 = 1.96


@dataclass(frozen=True)
class Misses:
    community: Community
    checked: int
    missed: int

    @property
    def checks_needed(self) -> int:
        return max(FEWEST_CHECKS - self.checked, 0)

    @property
    def percent(self) -> float:
        return 100 * self.missed / self.checked

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, in percent: it stays honest when nothing has been missed yet."""
        centre = self.missed + Z_95**2 / 2
        spread = Z_95 * math.sqrt(self.missed * (1 - self.missed / self.checked) + Z_95**2 / 4)
        scale = 100 / (self.checked + Z_95**2)
        return max(centre - spread, 0) * scale, (centre + spread) * scale


def deserves_flag(answers: Mapping[str, Answer], muted: Collection[str] = ()) -> bool | None:
    """None until one reason is confirmed or every reason is ruled out."""
    said = yes_or_no_answers(answers)
    reasons = [said.get(name) for name in (*REASONS, "harm") if name not in muted]
    return any(reasons) or (None if None in reasons else False)


def estimate_misses(community: Community) -> Misses:
    checks = community.label_requests.filter(purpose=LabelRequest.Purpose.RANDOM, closed_at__isnull=False)
    latest = checks.order_by("-closed_at").values_list("comment__consensus__answers", flat=True)[
        :LATEST_CHECKS
    ]
    outcomes = [deserves_flag(answers or {}, community.muted_reasons) for answers in latest]
    return Misses(community, len(outcomes) - outcomes.count(None), outcomes.count(True))
