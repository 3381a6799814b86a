"""Claims, scores and saves comments, a fraction of a second's worth at a time."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ml.conversation import ThreadScores
from moderation.actions.jobs import claim_comments, release_claims
from moderation.actions.scores import fail_comment, save_scores
from moderation.queries.conversations import open_image
from moderation.queries.scoring_input import Excerpt, excerpts, images_in, ready
from moderation.queries.scoring_plan import ALONE, Step
from moderation.tasks.adapters import active_adapter
from moderation.tasks.heartbeat import pulse, watched, worker_name
from moderation.tasks.scorer import loaded_scorer

log = logging.getLogger(__name__)

# The longest that a live comment should wait for the slice in hand.
SLICE_SECONDS = 0.5
# Larger batches are faster, and harmless on a site that has had nothing live for a while.
QUIET_SLICE_SECONDS = 1.5
QUIET_AFTER_SECONDS = 1800


@dataclass
class Pace:
    """How much work fills a slice on this machine, which a GPU raises a hundredfold."""

    per_second: float = 16_000

    @property
    def weight(self) -> float:
        quiet = time.monotonic() > pulse.live_at + QUIET_AFTER_SECONDS
        return self.per_second * (QUIET_SLICE_SECONDS if quiet else SLICE_SECONDS)

    def learn(self, weight: int, seconds: float) -> None:
        if self.weight / 2 < weight < ALONE:
            self.per_second = min(max((self.per_second + weight / seconds) / 2, 6_000), 400_000)


pace = Pace()


def slices(steps: Iterable[Step]) -> Iterator[list[Step]]:
    held: list[Step] = []
    weight = 0
    for step in steps:
        if held and weight + step.weight > pace.weight:
            yield held
            held, weight = [], 0
        held.append(step)
        weight += step.weight
    if held:
        yield held


def score_slice(steps: list[Step]) -> bool:
    """False if there was nothing to do here, or another worker is doing it."""
    model = loaded_scorer().version
    wanted = [row.pk for row, _ in ready(steps, model)]
    mine = claim_comments(worker_name(), wanted) if wanted else set()
    if not mine:
        return False
    try:
        return score_claimed([step for step in steps if step.pk in mine], model)
    finally:
        release_claims(worker_name())


def score_claimed(steps: list[Step], model: str) -> bool:
    if not (parts := excerpts(steps, model)):
        return False
    began = time.monotonic()
    try:
        with watched():
            results = run_models(parts, model)
    except Exception as error:  # Halving finds the comment that is to blame, and the others are scored.
        if len(steps) > 1:
            middle = len(steps) // 2
            return score_claimed(steps[:middle], model) | score_claimed(steps[middle:], model)
        log.exception("Comment %d could not be scored.", steps[0].pk)
        fail_comment(parts[0].comments[0], f"The models failed on it ({type(error).__name__}).", retry=True)
        return True
    pace.learn(sum(step.weight for step in steps), time.monotonic() - began)
    pulse.scored += save_scores(results, model)
    return True


def run_models(parts: list[Excerpt], model: str) -> list[tuple[Excerpt, ThreadScores]]:
    by_community, images = defaultdict(list), images_in(parts)
    for part in parts:
        by_community[part.thread.community_id].append(part)
    results: list[tuple[Excerpt, ThreadScores]] = []
    for community_id, group in by_community.items():
        scores = loaded_scorer().score(
            [part.conversation(images) for part in group],
            open_image=open_image,
            known=[part.known(model) for part in group],
            adapter=active_adapter(community_id),
            collaboration=False,
        )
        results += zip(group, scores, strict=True)
    return results
