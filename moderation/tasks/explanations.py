"""The words behind a comment's flags."""

import logging

from django.db.models import QuerySet

from ml.conversation import CommentScores
from ml.flags import flags_for
from ml.manifest import Signature
from moderation.actions.jobs import claim_job, free_jobs, release_claims
from moderation.actions.scores import save_explanation
from moderation.models import Comment, Job
from moderation.queries.conversations import open_image
from moderation.queries.model_versions import version_behind
from moderation.queries.scoring_input import images_in, with_ancestors
from moderation.queries.thresholds import thresholds_for
from moderation.tasks.adapters import load_adapter
from moderation.tasks.heartbeat import watched, worker_name
from moderation.tasks.scorer import loaded_scorer
lazy from ml.explain import explain

log = logging.getLogger(__name__)

# Whatever lies further up reaches the models through these ancestors' states.
ANCESTORS = 8


def explanations_to_make() -> QuerySet[Job]:
    ready = free_jobs(Job.Kind.EXPLAIN).filter(
        comment__scoring=Comment.Scoring.SCORED, comment__score__isnull=False
    )
    return ready.order_by("-severity")


def wanted_explanations() -> QuerySet[Job]:
    """Newest first: that is the one on someone's screen."""
    return explanations_to_make().filter(wanted_at__isnull=False).order_by("-wanted_at")


def explain_first(jobs: QuerySet[Job]) -> bool:
    if not (job := jobs.select_related("comment__score", "comment__thread__community").first()):
        return False
    if claim_job(worker_name(), job):
        try:
            explain_job(job)
        finally:
            release_claims(worker_name())
    return True


def explain_job(job: Job) -> None:
    comment, score = job.comment, job.comment.score
    flags = flags_for(score, thresholds_for(comment.thread.community))
    missing = [flag for flag in flags if flag not in (score.explanation or {})]
    # An entry for each flag even on failure, so that no page waits for ever.
    score.explanation = {**{flag: [] for flag in missing}, **(score.explanation or {})}
    # A decided comment keeps its scores through an upgrade, and a later model cannot speak for those.
    if missing and job.deaths < 2 and Signature.of(score.model).base == loaded_scorer().version:
        try:
            found = explained(comment, missing)
            score.explanation |= found["explanation"]
            score.context = (score.context or {}) | found["context"]
        except Exception:
            log.exception("Comment %d could not be explained.", comment.pk)
    save_explanation(job, score)


def explained(comment: Comment, flags: list[str]) -> dict[str, dict]:
    scorer = loaded_scorer()
    excerpt = with_ancestors(comment, ANCESTORS)
    version = version_behind(comment.thread.community_id, comment.score.model)
    known, adapter = excerpt.known(scorer.version), load_adapter(str(version.file)) if version else None
    thread = excerpt.conversation(images_in([excerpt]))
    with watched():
        found = explain(scorer, thread, comment.external_id, flags, open_image, known, adapter)
    return CommentScores(id="", explanation=found.words, context=found.context).model_dump(mode="json")
