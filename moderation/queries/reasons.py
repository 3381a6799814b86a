"""Why a comment belongs in the queue, and how far up."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ml.conversation import REASONS, TARGETS, TOMBSTONES
from ml.flags import LEVEL_THRESHOLDS, Chances, harm_level
from moderation.models import Comment, CommentScore, Community

# Worst first. Each is also the name of its threshold.
MODEL_REASONS = ("threat", "harm", "toxic", "spam", "new_topic", "off_topic")

# A severity is a reason's base plus its probability in tenths, so that age decides between near equals.
BASES = {
    "threat": 70,
    "harm": 60,
    "toxic": 50,
    "reported": 40,
    "edited": 30,
    "spam": 20,
    "new_topic": 10,
    "off_topic": 10,
}
THREAT = BASES["threat"]

NAMES = {
    "threat": "Threat",
    "harm": "Harm",
    "hostile": "Hostile",
    "toxic": "Toxic",
    "reported": "Reported",
    "edited": "Edited",
    "escalated": "Escalated",
    "spam": "Spam",
    "new_topic": "New topic",
    "off_topic": "Off topic",
    "gender": "Gender",
    "religion": "Religion",
    "descent": "Descent",
    "caste": "Caste",
    "political": "Political",
    "idea_flow": "Idea flow",
    "reference": "Reference",
    "sentiment": "Sentiment",
    "balance": "Balance",
    "back_and_forth": "Back and forth",
    "questions": "Questions",
    "engagement": "Engagement",
    "rudeness": "Rudeness",
    "controversy": "Controversy",
}
HARM_NAMES = ("None", "Hostile", "Could lead to harm", "Threat")


@dataclass(frozen=True)
class Findings:
    """What passes the thresholds, each with its probability."""

    reasons: dict[str, float] = field(default_factory=dict)
    targets: dict[str, float] = field(default_factory=dict)
    harm: int | None = None


def is_gone(comment: Comment) -> bool:
    return comment.deleted or comment.text.strip() in TOMBSTONES


def current_score(comment: Comment) -> CommentScore | None:
    score: CommentScore | None = getattr(comment, "score", None)
    if score is None or comment.scoring == Comment.Scoring.FAILED:
        return None
    about_other_words = comment.scoring == Comment.Scoring.WAITING and (
        comment.edited_at and comment.edited_at > score.scored_at
    )
    return None if about_other_words else score


def findings(score: Chances | None, thresholds: Mapping[str, float]) -> Findings:
    if score is None:
        return Findings()
    chances: dict[str, float | None] = {reason: getattr(score, reason) for reason in REASONS}
    level = harm_level(score.harm_levels, thresholds) if score.harm_levels else None
    if score.harm_levels and level is not None and level >= 2:
        chances[LEVEL_THRESHOLDS[level]] = sum(score.harm_levels[level:])
    chances |= score.targets or {}
    passing = {name: chance for name, chance in chances.items() if chance and chance >= thresholds[name]}
    return Findings(
        {name: passing[name] for name in MODEL_REASONS if name in passing},
        {name: passing[name] for name in TARGETS if name in passing},
        level,
    )


def is_trusted(community: Community, author: str) -> bool:
    return any(author.casefold() == name.casefold() for name in community.trusted_authors)


def queue_reasons(found: Findings, community: Community, author: str) -> dict[str, float]:
    if found.reasons and is_trusted(community, author):
        return {}
    return {name: chance for name, chance in found.reasons.items() if name not in community.muted_reasons}


def severity(reason: str, chance: float) -> int:
    return BASES[reason] + min(int(chance * 10), 9)
