"""Erasing for good. The log says that it happened, and nothing of what was there."""

from collections import defaultdict

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import CASCADE, ForeignObjectRel, QuerySet

from moderation.actions.audit import record
from moderation.actions.cases import refresh_cases
from moderation.actions.images import delete_unused_images
from moderation.actions.locks import lock_community, lock_thread, lock_threads
from moderation.actions.outlooks import touch_outlooks
from moderation.actions.storing.staleness import outdate_branches, outdate_posts
from moderation.models import (
    Attachment,
    Comment,
    CommentState,
    Community,
    Consensus,
    Erasure,
    Label,
    Report,
    Thread,
    ThreadState,
)
from moderation.queries import authors
from moderation.queries.erasures import BLANK_POST
from moderation.wake import wake_scoring


def mark(thread: Thread, part: Erasure.Part, comment_external_id: str = "") -> Erasure:
    return Erasure(
        community_id=thread.community_id,
        source=thread.source,
        thread_external_id=thread.external_id,
        part=part,
        comment_external_id=comment_external_id,
        posted_at=thread.created_at if part == Erasure.Part.THREAD else None,
    )


def delete_attachments(attachments: QuerySet[Attachment]) -> None:
    images = list(attachments.filter(image__isnull=False).values_list("image", flat=True))
    attachments.delete()
    delete_unused_images(images)


@transaction.atomic
def erase_thread(actor: User, thread: Thread) -> None:
    if not lock_thread(thread.pk):
        return
    if not thread.is_example:
        mark(thread, Erasure.Part.THREAD).save()
    summary = f"Erased thread {thread.pk} and its {thread.comment_count:,} comments"
    record(actor, thread.community, "erased.thread", summary)
    delete_attachments(thread.attachments.all())
    thread.delete()


@transaction.atomic
def erase_author(actor: User, community: Community, author: str) -> None:
    """Their posts and comments stay as blanks, so that other people's replies keep their places."""
    community = lock_community(community)
    comments, posts = authors.comments_by(community, author), authors.posts_by(community, author)
    involved = Thread.objects.filter(pk__in=comments.order_by().values("thread")) | posts
    threads = Thread.objects.in_bulk(lock_threads(involved))
    summary = f"Erased an author's content: {comments.count():,} comments and {posts.count():,} posts"
    record(actor, community, "erased.author", summary)

    blank_comments(comments, threads)
    blank_posts([thread for thread in threads.values() if thread.author == author])
    forget_name(community, author)
    # What the models kept of each reply also holds something of what it answered.
    CommentState.objects.filter(
        comment__thread__in=threads, comment__scoring=Comment.Scoring.WAITING
    ).delete()
    refresh_cases(threads)
    touch_outlooks(threads)
    wake_scoring()


def blank_comments(comments: QuerySet[Comment], threads: dict[int, Thread]) -> None:
    by_thread, marks = defaultdict(list), []
    for pk, thread_id, external_id in comments.values_list("pk", "thread", "external_id"):
        by_thread[thread_id].append(pk)
        marks.append(mark(threads[thread_id], Erasure.Part.COMMENT, external_id))
    Erasure.objects.bulk_create(marks)
    delete_attachments(Attachment.objects.filter(comment__in=comments))
    # Whatever would go with the row, found from the schema so that a new table cannot be forgotten.
    for relation in Comment._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.on_delete is CASCADE:
            relation.field.model._default_manager.filter(**{f"{relation.field.name}__in": comments}).delete()
    comments.update(text="", author="", votes=None, deleted=True)
    for thread_id, comment_ids in by_thread.items():
        outdate_branches(threads[thread_id], comment_ids)


def blank_posts(threads: list[Thread]) -> None:
    ids = [thread.pk for thread in threads]
    Erasure.objects.bulk_create(mark(thread, Erasure.Part.POST) for thread in threads)
    delete_attachments(Attachment.objects.filter(thread__in=ids, comment=None))
    Label.objects.filter(thread__in=ids, comment=None).delete()
    Consensus.objects.filter(thread__in=ids, comment=None).delete()
    ThreadState.objects.filter(thread__in=ids).delete()
    Thread.objects.filter(pk__in=ids).update(**BLANK_POST)
    outdate_posts(ids)


def forget_name(community: Community, author: str) -> None:
    authors.notes_on(community, author).delete()
    # What they reported still needs a decision, so the reports stay, without their name or words.
    Report.objects.filter(reporter=author, comment__thread__community=community).update(
        reporter="", reason=""
    )
    trust_changes = community.audit_entries.filter(action="trust.changed", details__author__iexact=author)
    trust_changes.update(summary="Changed the trust in an author since erased", details={})
    community.trusted_authors = [
        name for name in community.trusted_authors if name.casefold() != author.casefold()
    ]
    community.save(update_fields=["trusted_authors"])
