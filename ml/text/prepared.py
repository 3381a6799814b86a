"""A thread with its reply tree and its texts cut into windows."""

from dataclasses import dataclass

from ml.conversation import TOMBSTONES, Thread
from ml.text.quotes import Quotations
from ml.text.words import Window, Word, split_windows, windows_of
from ml.tree import Tree, reply_tree

POST_WINDOWS = 4  # the opening of a post sets its topic


@dataclass(frozen=True)
class Prepared:
    thread: Thread
    tree: Tree
    post: list[Window]
    words: list[list[Word]]  # per comment, without what it quotes from the thread
    windows: list[list[Window]]


def prepare(thread: Thread) -> Prepared:
    tree = reply_tree(thread)
    quotations = Quotations(thread, tree)
    words = [
        [] if comment.is_gone else quotations.own_words(at) for at, comment in enumerate(thread.comments)
    ]
    body = "" if thread.text.strip() in TOMBSTONES else thread.text
    post = windows_of(thread.title)[:1] + windows_of(body[:5000])
    return Prepared(thread, tree, post[:POST_WINDOWS], words, [list(split_windows(each)) for each in words])
