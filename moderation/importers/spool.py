"""Gathers posts and comments that arrive in any order, on disk, so that memory stays flat."""

import sqlite3
from collections.abc import Callable, Iterator
from itertools import count

from ml.conversation import Comment
from moderation.importers.identity import are_namesakes, digest, namesake_source
from moderation.importers.shapes import OWN_SOURCE, ImportedThread

SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -32000;
CREATE TABLE posts (number INTEGER PRIMARY KEY, key TEXT UNIQUE, post TEXT);
CREATE TABLE comments (thread INTEGER, id TEXT, time REAL, comment TEXT, UNIQUE (thread, id));
"""


class Spool:
    def __init__(self) -> None:
        # With no name, SQLite makes a private file that goes when the process does.
        self.database = sqlite3.connect("")
        self.database.executescript(SCHEMA)
        self.numbers = count(1)
        # For a reader that can place a record only by what other files hold.
        self.afterwards: list[Callable[[], None]] = []
        self.landmarks: dict[tuple[str, str], str] = {}

    def add_post(self, post: ImportedThread, *, whole: bool = False) -> int:
        """Fills the blanks of the thread with this id, unless the post comes with its `whole` thread."""
        key = None if whole else digest(post.source, post.id)
        row = self.database.execute("SELECT number, post FROM posts WHERE key = ?", [key]).fetchone()
        spelled = post.model_dump_json(exclude_defaults=True)
        if row is None:
            number = next(self.numbers)
            self.database.execute("INSERT INTO posts VALUES (?, ?, ?)", [number, key, spelled])
            return number
        if row[1] != spelled:
            earlier = ImportedThread.model_validate_json(row[1])
            if are_namesakes(earlier, post) and "#" not in post.source:
                return self.add_post(post.model_copy(update={"source": namesake_source(post.source, post)}))
            self.replace_post(row[0], post.model_copy(update=earlier.model_dump(exclude_defaults=True)))
        return int(row[0])

    def replace_post(self, number: int, post: ImportedThread) -> None:
        spelled = post.model_dump_json(exclude_defaults=True)
        self.database.execute("UPDATE posts SET post = ? WHERE number = ?", [spelled, number])

    def add_comment(self, thread: int, comment: Comment) -> bool:
        """False where the thread has a comment with this id already."""
        time = comment.created_at and comment.created_at.timestamp()
        row = [thread, comment.id, time, comment.model_dump_json(exclude_defaults=True)]
        added = self.database.execute("INSERT OR IGNORE INTO comments VALUES (?, ?, ?, ?)", row).rowcount
        return bool(added)

    def posts(self) -> Iterator[tuple[int, ImportedThread]]:
        for number, post in self.database.execute("SELECT number, post FROM posts ORDER BY number"):
            yield number, ImportedThread.model_validate_json(post)

    def comments(self, number: int, post: ImportedThread) -> Iterator[Comment]:
        """In a flat thread each comment follows the one before, so newest-first files are turned round."""
        undated = "SELECT 1 FROM comments WHERE thread = ? AND time IS NULL LIMIT 1"
        by_time = post.flat and post.source != OWN_SOURCE
        order = (
            "time, rowid" if by_time and not self.database.execute(undated, [number]).fetchone() else "rowid"
        )
        rows = self.database.execute(
            f"SELECT comment FROM comments WHERE thread = ? ORDER BY {order}", [number]
        )
        return (Comment.model_validate_json(comment) for (comment,) in rows)

    def size(self) -> int:
        counted = self.database.execute(
            "SELECT (SELECT count(*) FROM posts) + (SELECT count(*) FROM comments)"
        )
        return int(counted.fetchone()[0])

    def close(self) -> None:
        self.database.close()
