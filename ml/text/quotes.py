"""A quotation of the thread is someone else's words. Any other quotation is the author's own."""

import re
from bisect import bisect_left

from ml.conversation import Thread
from ml.text.words import Word, split_words
from ml.tree import Tree

QUOTED_LINE = re.compile(r"^[ \t]*(?:>|&gt;)(?:[ \t]|>|&gt;)*(.+)$", re.MULTILINE)
NOT_WORDS = re.compile(r"[\s!-/:-@\[-`{-~‘’“”…]+")


def comparable(text: str) -> str:
    return f" {NOT_WORDS.sub(' ', text.casefold()).strip()} "


class Quotations:
    def __init__(self, thread: Thread, tree: Tree) -> None:
        self.thread, self.tree = thread, tree
        self.said = ""
        self.starts: list[int] = []

    def own_words(self, index: int) -> list[Word]:
        text = self.thread.comments[index].text
        words = split_words(text)
        lines = [line for line in QUOTED_LINE.finditer(text) if self.was_said(comparable(line[1]), index)]
        quoted: set[int] = set()
        for line in lines:
            quoted.update(range(bisect_left(words, (line.start(),)), bisect_left(words, (line.end(),))))
        return [word for position, word in enumerate(words) if position not in quoted]

    def was_said(self, quotation: str, index: int) -> bool:
        """Only by the post, the parent or an earlier comment: later ones must change nothing."""
        if not self.starts:
            self.collect()
        parent = self.tree.parents[index]
        if (
            parent is not None
            and self.said.find(quotation, self.starts[parent], self.starts[parent + 1]) >= 0
        ):
            return True
        return self.said.rfind(quotation, 0, self.starts[index]) >= 0

    def collect(self) -> None:
        texts = [comparable(f"{self.thread.title} {self.thread.text}")]
        texts += [comparable(comment.text) for comment in self.thread.comments]
        end = 0
        self.starts = [end := end + len(text) for text in texts]
        self.said = "".join(texts)
