"""A Discourse topic's address with .json on the end, and its further pages of posts."""

from moderation.importers.intake import Intake
from moderation.importers.markup import from_html
from moderation.importers.records import Record, body, count, each, words

NAME = "Discourse"
LIKE = 2
SMALL_ACTION, WHISPER = 3, 4


def recognises(record: Record) -> bool:
    return bool(each(record, "post_stream.posts"))


def read(record: Record, intake: Intake) -> None:
    posts = each(record, "post_stream.posts")
    opening = next((post for post in posts if post.get("post_number") == 1), {})
    page = from_html(body(opening, "cooked", "raw"))
    thread = intake.post(
        record,
        source="discourse",
        id=words(record, "id") or words(posts[0], "topic_id"),
        title=words(record, "title"),
        text=page.text,
        images=page.images,
        author=words(opening, "username") or words(record, "details.created_by.username"),
        created_at=record.get("created_at") or opening.get("created_at"),
        expected_comments=(count(record.get("posts_count")) or 1) - 1,
    )
    for post in posts:
        if post.get("post_type") == SMALL_ACTION:
            intake.skip(post, "This is a notice from the forum, not a comment.")
        elif post.get("post_type") == WHISPER:
            intake.skip(post, "This is a whisper, which only the forum's staff may read.")
        elif post is not opening:
            read_reply(post, thread, intake)


def read_reply(post: Record, thread: int | None, intake: Intake) -> None:
    page = from_html(body(post, "cooked", "raw"))
    parent = words(post, "reply_to_post_number")
    likes = [action.get("count") for action in each(post, "actions_summary") if action.get("id") == LIKE]
    intake.comment(
        post,
        thread,
        # Replies name their parent by its number, which is also what its address ends in.
        id=words(post, "post_number"),
        parent_id="" if parent == "1" else parent,
        text=page.text,
        images=page.images,
        author=words(post, "username"),
        created_at=post.get("created_at"),
        score=likes[0] if likes else None,
        deleted=bool(post.get("deleted_at") or post.get("user_deleted")),
    )
