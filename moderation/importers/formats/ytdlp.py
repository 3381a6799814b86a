"""The info.json that yt-dlp writes with --write-comments, for YouTube or any other site."""

from moderation.importers.intake import Intake
from moderation.importers.markup import from_html
from moderation.importers.records import Record, body, each, value, words

NAME = "yt-dlp"


def recognises(record: Record) -> bool:
    return bool({"extractor", "extractor_key", "webpage_url"} & record.keys()) or any(
        comment.get("parent") == "root" for comment in each(record, "comments")[:1]
    )


def read(record: Record, intake: Intake) -> None:
    for video in each(record, "entries") or [record]:
        thread = intake.post(
            video,
            source=words(video, "extractor_key", "extractor").lower() or "youtube",
            id=words(video, "id", "webpage_url", "title"),
            title=words(video, "title"),
            text=words(video, "description"),
            author=words(video, "channel", "uploader"),
            created_at=value(video, "timestamp", "upload_date"),
            url=words(video, "webpage_url"),
            expected_comments=video.get("comment_count"),
        )
        comments = each(video, "comments")
        if any("_time_text" in comment for comment in comments):
            intake.note(None, "The comments' times are estimates, made from words such as “2 years ago”.")
        for comment in comments:
            parent = words(comment, "parent")
            intake.comment(
                comment,
                thread,
                id=words(comment, "id"),
                parent_id="" if parent == "root" else parent,
                text=words(comment, "text") or from_html(body(comment, "html", "text")).text,
                author=words(comment, "author", "author_id"),
                created_at=comment.get("timestamp"),
                score=comment.get("like_count"),
            )
