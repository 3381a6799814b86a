"""A comment with all that a page shows of it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from django.contrib.auth.models import User

from ml.conversation import WordWeight
from moderation.models import Attachment, CaseItem, Comment, CommentScore, Decision, Preference, Thread
from moderation.queries.decisions import stamp
from moderation.queries.reasons import Findings, current_score, findings, is_gone, is_trusted
from moderation.queries.thresholds import thresholds_for

WORDS_A_FLAG = 8
FAINTEST = 0.25
UNSCORED = {
    "waiting": "Waiting for scores",
    "failed": "Scoring failed",
    "unjudged": "Not scored",
    "partial": "Scored for topic only",
    "deleted": "Deleted",
}


def flag_of(reason: str) -> str:
    """The models have one flag, and one explanation, for both of the top levels of harm."""
    return "harm" if reason == "threat" else reason


def telling_words(spans: list[WordWeight]) -> list[WordWeight]:
    """Every word has a weight. These are the few that pushed the score up, weighed against the heaviest."""
    top = sorted((span for span in spans if span[2] > 0), key=lambda span: -span[2])[:WORDS_A_FLAG]
    return sorted(
        (start, end, weight / top[0][2]) for start, end, weight in top if weight >= FAINTEST * top[0][2]
    )


@dataclass
class Card:
    comment: Comment
    score: CommentScore | None
    item: CaseItem | None
    attachments: list[Attachment]
    thresholds: Mapping[str, float]

    @cached_property
    def found(self) -> Findings:
        return findings(self.score, self.thresholds)

    @property
    def decision(self) -> Decision | None:
        return self.item.decision if self.item else None

    @property
    def flags(self) -> dict[str, float]:
        return self.found.reasons | self.found.targets

    @property
    def state(self) -> str:
        return self.item.state if self.item else ""

    @property
    def stamp(self) -> str:
        return stamp(self.comment, self.decision)

    @cached_property
    def reason(self) -> str:
        """The worst reason for its being in the queue."""
        return self.item.reason if self.item else ""

    @property
    def chance(self) -> float | None:
        return self.flags.get(self.reason)

    @property
    def threshold(self) -> float | None:
        return self.thresholds.get(self.reason)

    @property
    def human_reasons(self) -> list[str]:
        return [
            name for name in (self.item.reason_list if self.item else []) if name in ("reported", "edited")
        ]

    @property
    def is_gone(self) -> bool:
        return is_gone(self.comment)

    @property
    def is_trusted(self) -> bool:
        return is_trusted(self.comment.thread.community, self.comment.author)

    @property
    def is_muted(self) -> bool:
        return set(self.found.reasons) <= set(self.comment.thread.community.muted_reasons)

    @property
    def unscored_text(self) -> str:
        return UNSCORED[self.unscored]

    @property
    def unscored(self) -> str:
        """Why scores are missing, or blank."""
        if self.is_gone:
            return "deleted"
        if self.comment.scoring == Comment.Scoring.FAILED:
            return "failed"
        if self.score is None:
            return "waiting" if self.comment.scoring == Comment.Scoring.WAITING else "unjudged"
        if self.score.toxic is None:
            return "unjudged" if self.score.off_topic is None else "partial"
        return ""

    @cached_property
    def words(self) -> dict[str, list[WordWeight] | None]:
        """For each flag the words behind it, or None until the worker has found them."""
        stored = (self.score and self.score.explanation) or {}
        weighed = {name: stored.get(flag_of(name)) for name in self.flags}
        return {name: spans and telling_words(spans) for name, spans in weighed.items()}

    @property
    def spans(self) -> list[WordWeight]:
        return [span for spans in self.words.values() for span in spans or []]

    @property
    def lacks_words(self) -> bool:
        return None in self.words.values()

    @property
    def is_sensitive(self) -> bool:
        """An image counts as harmless only once its comment has been scored and nothing came of it."""
        return bool(
            self.found.reasons or self.unscored or (self.item and self.item.state != CaseItem.State.KEPT)
        )


def cards_for(thread: Thread, keys: Collection[int]) -> dict[int, Card]:
    thresholds = thresholds_for(thread.community)
    cards = {}
    # Matching the thread here, and not in SQL, keeps a planner from walking all its comments.
    for comment in Comment.objects.filter(pk__in=keys).select_related("score", "item__decision__by"):
        if comment.thread_id == thread.pk:
            comment.thread = thread
            item = getattr(comment, "item", None)
            cards[comment.pk] = Card(comment, current_score(comment), item, [], thresholds)
    for attachment in Attachment.objects.filter(comment__in=list(cards)).select_related("image"):
        cards[attachment.comment_id or 0].attachments.append(attachment)
    return cards


def post_attachments(thread: Thread) -> list[Attachment]:
    return list(thread.attachments.filter(comment=None).select_related("image"))


def blurs_all_images(user: User) -> bool:
    return Preference.objects.filter(user=user, blur_all_images=True).exists()
