"""Lemmy's /post and /comment/list. Each comment repeats its post, so either file can come alone."""

from moderation.importers.intake import Intake
from moderation.importers.links import images_in, looks_like_image
from moderation.importers.records import Record, body, each, value, words

NAME = "Lemmy"


def recognises(record: Record) -> bool:
    has_paths = any(words(view, "comment.path") for view in each(record, "comments")[:1])
    is_last_page = record == {"comments": []}
    return has_paths or is_last_page or isinstance(value(record, "post_view.post"), dict)


def read(record: Record, intake: Intake) -> None:
    if view := value(record, "post_view"):
        expected = value(view, "counts.comments", "post.comments")
        read_post(view, intake, author=words(view, "creator.name"), expected_comments=expected)
    for view in each(record, "comments"):
        text = body(view, "comment.content")
        ancestors = words(view, "comment.path").split(".")[1:-1]
        intake.comment(
            view,
            read_post(view, intake),
            id=words(view, "comment.id"),
            parent_id=ancestors[-1] if ancestors else "",
            text=text,
            images=images_in(text),
            author=words(view, "creator.name"),
            created_at=value(view, "comment.published", "comment.published_at"),
            score=value(view, "counts.score", "comment.score"),
            deleted=bool(value(view, "comment.deleted") or value(view, "comment.removed")),
        )


def read_post(view: Record, intake: Intake, **more: object) -> int | None:
    link, text = words(view, "post.url"), words(view, "post.body")
    is_image = looks_like_image(link) or words(view, "post.url_content_type").startswith("image/")
    return intake.post(
        view,
        source="lemmy",
        # Numbers are one server's own, so the post's address tells two servers' post 5 apart.
        id=f"{words(view, 'post.id')} {words(view, 'post.ap_id')}".strip(),
        community=words(view, "community.name"),
        title=words(view, "post.name"),
        text=text,
        url=words(view, "post.ap_id"),
        created_at=value(view, "post.published", "post.published_at"),
        images=[link if is_image else "", *images_in(text)],
        **more,
    )
