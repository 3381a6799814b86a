"""Ids for what came without one, made from its content so that a second import finds it again."""

from collections import Counter
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Protocol
from unicodedata import normalize

from ml.conversation import TOMBSTONES, Comment, Thread
from ml.tree import reply_tree


class Post(Protocol):
    title: str
    author: str
    url: str
    created_at: datetime | None


def digest(*parts: object) -> str:
    """Padding, no-break spaces and the way accents are encoded come from whatever saved the file."""
    spelled = [
        part.astimezone(UTC).isoformat() if isinstance(part, datetime) else str(part) for part in parts
    ]
    plain = normalize("NFC", "\x1f".join(map(str.strip, spelled)).replace("\xa0", " "))
    return blake2b(plain.encode(errors="replace"), digest_size=8).hexdigest()


def comment_digest(comment: Comment) -> str:
    return digest(comment.author, comment.created_at, comment.parent_id, comment.text or comment.images)


def thread_digest(thread: Thread) -> str:
    # A title alone does not tell two threads apart.
    first = "" if thread.created_at or thread.url or not thread.comments else thread.comments[0].text
    return digest(thread.url, thread.title, thread.text, thread.author, thread.created_at, first)


class Namer:
    """Numbers repeats, since one person may well say the same thing twice."""

    def __init__(self) -> None:
        self.seen: Counter[int] = Counter()

    def name(self, content: str, scope: int = 0) -> str:
        key = int(content, 16) ^ scope
        self.seen[key] += 1
        return content if self.seen[key] == 1 else f"{content}-{self.seen[key]}"


def identify(thread: Thread) -> None:
    namer = Namer()
    thread.id = thread.id or thread_digest(thread)
    for comment in thread.comments:
        comment.id = comment.id or namer.name(comment_digest(comment))


def cut_loops(thread: Thread) -> list[str]:
    """Makes each comment that is its own ancestor a top-level one, and says so."""
    looped = [thread.comments[index] for index in reply_tree(thread).cut]
    for comment in looped:
        comment.parent_id = ""
    return [
        f"Comment {comment.id} of thread {thread.id} was its own ancestor. The loop was cut there."
        for comment in looped
    ]


def are_namesakes(one: Post, other: Post) -> bool:
    """Two forums can each have a topic 57. A title may be edited, but not who posted it and when."""
    return differ(one, other, "title") and (differ(one, other, "created_at") or differ(one, other, "author"))


def differ(one: object, other: object, name: str) -> bool:
    ours, theirs = getattr(one, name), getattr(other, name)
    return bool(ours and theirs and ours != theirs and not {ours, theirs} & TOMBSTONES)


def namesake_source(source: str, post: Post) -> str:
    return f"{source[:180]}#{digest(post.created_at or post.author)}"
