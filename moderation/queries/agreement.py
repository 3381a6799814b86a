from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from moderation.models import Community, Consensus
from moderation.queries.questions import QUESTIONS, Question

RECENT_ITEMS = 1000
# Landis and Koch's names, by the lowest kappa that earns each.
BANDS = ((0.8, "Almost perfect"), (0.6, "Substantial"), (0.4, "Moderate"), (0.2, "Fair"), (0.0, "Slight"))


@dataclass(frozen=True)
class Agreement:
    question: Question
    items: int
    unanimous: int
    kappa: float | None

    @property
    def band(self) -> str:
        if self.kappa is None:
            return "Undefined: every answer is the same"
        return next((name for lowest, name in BANDS if self.kappa > lowest), "No better than chance")


def fleiss_kappa(items: Sequence[Sequence[Hashable]]) -> float | None:
    """Each item has two or more votes. Unlike the libraries' versions, their number may vary."""
    shares: dict[Hashable, float] = defaultdict(float)
    observed = 0.0
    for votes, alike in Counter(map(tuple, items)).items():
        weight = alike / len(items)
        for answer, count in Counter(votes).items():
            shares[answer] += weight * count / len(votes)
            observed += weight * count * (count - 1) / (len(votes) * (len(votes) - 1))
    if len(shares) < 2:
        return None
    expected = sum(share**2 for share in shares.values())
    return (observed - expected) / (1 - expected)


def agreement(community: Community) -> list[Agreement]:
    """Over the latest items that several people labelled. Only exact answers count."""
    shared = Consensus.objects.filter(community=community, votes__isnull=False).order_by("-at")
    items = defaultdict(list)
    for votes in shared.values_list("votes", flat=True)[:RECENT_ITEMS]:
        for name, answers in (votes or {}).items():
            if len(exact := [answer for answer in answers if isinstance(answer, int)]) > 1:
                items[name].append(exact)
    return [
        Agreement(question, len(found), sum(len(set(votes)) == 1 for votes in found), fleiss_kappa(found))
        for name, question in QUESTIONS.items()
        if (found := items[name])
    ]
