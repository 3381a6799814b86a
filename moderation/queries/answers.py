"""Labels are stored flat, one answer a question; the thread format nests targets and behaviours."""

from collections.abc import Mapping

from ml.conversation import BEHAVIOURS, TARGETS, CommentLabels, Thread, ThreadLabels
from moderation.models.label import Answer, Answers


def flatten(labels: CommentLabels | ThreadLabels | None) -> Answers:
    answers = labels.model_dump(mode="json", exclude_none=True) if labels else {}
    nested = answers.pop("targets", {}) | answers.pop("behaviours", {})
    return {**answers, **nested}


def comment_labels(answers: Mapping[str, Answer]) -> CommentLabels:
    targets = {name: answers[name] for name in TARGETS if answers.get(name) is not None}
    return CommentLabels.model_validate({**answers, "targets": targets})


def thread_labels(answers: Mapping[str, Answer]) -> ThreadLabels:
    behaviours = {name: answers[name] for name in BEHAVIOURS if answers.get(name) is not None}
    return ThreadLabels.model_validate({**answers, "behaviours": behaviours})


def attach_labels(thread: Thread, answers: Mapping[str | None, Answers]) -> None:
    """By comment id, with None for the thread's own."""
    if own := answers.get(None):
        thread.labels = thread_labels(own)
    for comment in thread.comments:
        if found := answers.get(comment.id):
            comment.labels = comment_labels(found)
