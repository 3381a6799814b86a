from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from ml.conversation import TOMBSTONES, CommentLabels, ThreadLabels
from moderation.actions.audit import record
from moderation.actions.consensus import about, batches, recount
from moderation.actions.locks import lock_thread
from moderation.models import Comment, Label, Rule, Thread
from moderation.models.label import Answer, Answers
from moderation.queries.answers import flatten
from moderation.queries.questions import COMMENT_QUESTIONS, IMPLICATIONS, QUESTIONS, THREAD_QUESTIONS

RIVALS = {"off_topic": "new_topic", "new_topic": "off_topic"}


def set_labels(
    user: User, item: Comment | Thread, answers: Mapping[str, Answer], withdraw: Collection[str] = ()
) -> None:
    """Adds to this person's earlier answers, and takes back those named in `withdraw`."""
    _write(user, item, Label.Origin.GIVEN, answers, withdraw)


def settle_labels(
    admin: User, item: Comment | Thread, answers: Mapping[str, Answer], withdraw: Collection[str] = ()
) -> None:
    _write(admin, item, Label.Origin.SETTLED, answers, withdraw)


def _checked(item: Comment | Thread, answers: Mapping[str, Answer]) -> Answers:
    known = [each.name for each in (COMMENT_QUESTIONS if isinstance(item, Comment) else THREAD_QUESTIONS)]
    for name, answer in answers.items():
        if name not in known:
            raise ValidationError(f"There is no label {name!r} here. Choose from: {', '.join(known)}.")
        if not QUESTIONS[name].accepts(answer):
            allowed = "a level from 0 to 3, a list of levels" if name == "harm" else "true, false"
            raise ValidationError(f'The label {name!r} takes {allowed}, or null for "can\'t tell".')
    if all(answers.get(name) for name in RIVALS):
        raise ValidationError("A comment is off topic or opens a new topic, never both.")
    return {**answers, **{rival: False for name, rival in RIVALS.items() if answers.get(name)}}


@transaction.atomic
def _write(
    user: User, item: Comment | Thread, origin: str, answers: Mapping[str, Answer], withdraw: Collection[str]
) -> None:
    answers = _checked(item, answers)
    thread, comment_id = (item.thread, item.pk) if isinstance(item, Comment) else (item, None)
    lock_thread(thread.pk)
    # Any admin may amend a settlement, so an item has only one.
    whose = {"user": user} if origin == Label.Origin.GIVEN else {}
    earlier = Label.objects.filter(about(thread, [comment_id]), origin=origin, outdated=False, **whose)
    label = earlier.first() or Label(thread=thread, comment_id=comment_id, origin=origin)
    merged = {name: answer for name, answer in {**label.answers, **answers}.items() if name not in withdraw}
    if merged == label.answers:
        return
    if merged:
        label.answers, label.user, label.at = merged, user, timezone.now()
        label.save()
    else:
        label.delete()
    recount(thread, [comment_id])

    action, verb = (
        ("give", "Labelled") if origin == Label.Origin.GIVEN else ("settle", "Settled the labels of")
    )
    record(
        user,
        thread.community,
        f"label.{action}",
        f"{verb} {f'comment {comment_id} in ' if comment_id else ''}thread {thread.pk}",
        thread=thread.pk,
        comment=comment_id,
        answers=answers,
        withdrawn=list(withdraw),
    )


@transaction.atomic
def import_labels(thread: Thread, labels: Mapping[int | None, CommentLabels | ThreadLabels | None]) -> None:
    """By comment id, with None for the thread's own. What a file leaves out stays as it was."""
    incoming = {pk: answers for pk, each in labels.items() if (answers := flatten(each))}
    if incoming:
        lock_thread(thread.pk)
    for batch in batches(incoming):
        stored = Label.objects.filter(about(thread, batch), origin=Label.Origin.IMPORTED, outdated=False)
        earlier: dict[int | None, Answers] = dict(stored.values_list("comment", "answers"))
        merged = {pk: earlier.get(pk, {}) | incoming[pk] for pk in batch}
        changed = [pk for pk in batch if merged[pk] != earlier.get(pk)]
        if replaced := [pk for pk in changed if pk in earlier]:
            stored.filter(about(thread, replaced)).delete()
        Label.objects.bulk_create(
            Label(thread=thread, comment_id=pk, origin=Label.Origin.IMPORTED, answers=merged[pk])
            for pk in changed
        )
        recount(thread, changed)


@transaction.atomic
def imply_labels(comments: Iterable[Comment], user: User | None = None, rule: Rule | None = None) -> None:
    """Call whenever the decision that stands changes. Without a rule, what was implied is taken back."""
    answers = IMPLICATIONS.get(rule.implied_label) if rule else None
    by_thread: dict[Thread, list[int | None]] = defaultdict(list)
    for comment in sorted(comments, key=lambda comment: comment.thread_id):
        by_thread[comment.thread].append(comment.pk)
    for thread, ids in by_thread.items():
        lock_thread(thread.pk)
        for batch in batches(ids):
            earlier = Label.objects.filter(about(thread, batch), origin=Label.Origin.IMPLIED)
            withdrawn, _ = earlier.delete()
            if answers:
                Label.objects.bulk_create(
                    Label(
                        thread=thread, comment_id=pk, origin=Label.Origin.IMPLIED, user=user, answers=answers
                    )
                    for pk in batch
                )
            if answers or withdrawn:
                recount(thread, batch)


@transaction.atomic
def outdate_labels(thread: Thread, comment_ids: Collection[int]) -> None:
    """Call after comments' texts have changed: their labels were about other words.

    A deletion is no such change. Platforms delete what moderators remove, and a model
    that lost those labels would learn that nothing is ever wrong.
    """
    for batch in batches(comment_ids):
        lock_thread(thread.pk)
        labels = Label.objects.filter(about(thread, batch), outdated=False, comment__deleted=False)
        if labels.exclude(comment__text__in=TOMBSTONES).update(outdated=True):
            recount(thread, batch)
