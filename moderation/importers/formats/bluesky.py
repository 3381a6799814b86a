"""Bluesky's getPostThread, a tree that runs both up and down from the post that was asked for."""

from moderation.importers.intake import Intake
from moderation.importers.records import Record, body, count, each, value, walk, words

NAME = "Bluesky"
SOURCE = "bluesky"


def recognises(record: Record) -> bool:
    return words(record, "thread.post.uri").startswith("at://")


def read(record: Record, intake: Intake) -> None:
    nodes, above = [], record["thread"]
    while isinstance(above := above.get("parent"), dict):
        nodes.append(above)
    nodes = nodes[::-1] + [node for node, _ in walk([record["thread"]], lambda node: each(node, "replies"))]
    # Blocked and deleted posts leave a node with no post.
    posts = [node["post"] for node in nodes if isinstance(node.get("post"), dict)]
    root = words(posts[0], "record.reply.root.uri", "uri")
    replies = sum(count(post.get("replyCount")) or 0 for post in posts)
    thread = intake.post(record, source=SOURCE, id=root, label="Bluesky thread", expected_comments=replies)
    for post in posts:
        fields = {
            "id": words(post, "uri"),
            "text": with_links(post),
            "author": words(post, "author.handle"),
            "created_at": value(post, "record.createdAt", "indexedAt"),
            "images": [
                words(image, "fullsize", "thumb")
                for image in each(post, "embed.images") + each(post, "embed.media.images")
            ],
        }
        if fields["id"] == root:
            address = f"https://bsky.app/profile/{fields['author']}/post/{root.rpartition('/')[2]}"
            intake.post(post, source=SOURCE, url=address, **fields)
        else:
            parent, likes = words(post, "record.reply.parent.uri"), post.get("likeCount")
            intake.comment(post, thread, parent_id="" if parent == root else parent, score=likes, **fields)


def with_links(post: Record) -> str | None:
    """The text shows a link shortened, or not at all."""
    text = body(post, "record.text")
    features = [feature for facet in each(post, "record.facets") for feature in each(facet, "features")]
    links = dict.fromkeys(
        [*(words(feature, "uri") for feature in features), words(post, "embed.external.uri")]
    )
    hidden = [link for link in links if link and link not in (text or "")]
    return "\n".join([text or "", *hidden]).strip() if hidden else text
