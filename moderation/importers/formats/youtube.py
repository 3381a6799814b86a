"""The YouTube Data API's commentThreads. Each of its "threads" is one comment; ours is the video."""

from moderation.importers.intake import Intake
from moderation.importers.markup import from_html
from moderation.importers.records import Record, body, count, each, value, words

NAME = "YouTube API"
SOURCE = "youtube"


def recognises(record: Record) -> bool:
    return record.get("kind") == "youtube#commentThreadListResponse" or any(
        isinstance(value(item, "snippet.topLevelComment"), dict) or item.get("kind") == "youtube#video"
        for item in each(record, "items") or [record]
    )


def read(record: Record, intake: Intake) -> None:
    unlisted = 0
    for item in each(record, "items") if "items" in record else [record]:
        if item.get("kind") == "youtube#video":
            read_video(item, intake)
            continue
        video = words(item, "snippet.videoId", "snippet.topLevelComment.snippet.videoId", "snippet.channelId")
        thread = intake.post(
            item, source=SOURCE, id=video, url=address(video), label=f"YouTube video {video}"
        )
        top, replies = value(item, "snippet.topLevelComment"), each(item, "replies.comments")
        unlisted += max(0, (count(value(item, "snippet.totalReplyCount")) or 0) - len(replies))
        for comment in [top, *replies]:
            read_comment(comment, "" if comment is top else words(top, "id"), thread, intake)
    if unlisted:
        intake.note(None, f"The export is partial: it counts {unlisted:,} replies that it does not hold.")
    if record.get("nextPageToken"):
        intake.note(None, "This is one page of several. Import the other pages too, if you have not.")


def read_video(item: Record, intake: Intake) -> None:
    intake.post(
        item,
        source=SOURCE,
        id=words(item, "id"),
        url=address(words(item, "id")),
        title=words(item, "snippet.title"),
        text=words(item, "snippet.description"),
        author=words(item, "snippet.channelTitle"),
        created_at=value(item, "snippet.publishedAt"),
        expected_comments=value(item, "statistics.commentCount"),
    )


def read_comment(comment: object, parent: str, thread: int | None, intake: Intake) -> None:
    text = body(comment, "snippet.textOriginal") or from_html(body(comment, "snippet.textDisplay")).text
    intake.comment(
        comment,
        thread,
        id=words(comment, "id"),
        parent_id=parent,
        text=text and text.removesuffix("\ufeff"),
        author=words(comment, "snippet.authorDisplayName"),
        created_at=value(comment, "snippet.publishedAt"),
        score=value(comment, "snippet.likeCount"),
    )


def address(video: str) -> str:
    return f"https://www.youtube.com/watch?v={video}"
