"""Who answers whom, for comments in any order, with missing parents and loops."""

from dataclasses import dataclass

from ml.conversation import Thread


@dataclass(frozen=True)
class Tree:
    """Comments are named by their index in the thread; a parent of None is the post."""

    parents: list[int | None]
    depths: list[int]  # 0 for an answer to the post
    cut: list[int]  # comments that were their own ancestors, now answers to the post

    def chain(self, index: int) -> list[int]:
        """The comment's ancestors and itself, oldest first."""
        chain = [index]
        while (parent := self.parents[chain[-1]]) is not None:
            chain.append(parent)
        return chain[::-1]


def reply_tree(thread: Thread) -> Tree:
    positions = {comment.id: index for index, comment in enumerate(thread.comments) if comment.id}
    parents = [positions.get(comment.parent_id) for comment in thread.comments]
    if thread.flat:
        for index, comment in enumerate(thread.comments):
            if index and not comment.parent_id:
                parents[index] = index - 1

    depths: dict[int, int] = {}
    cut = []
    for start, parent in enumerate(parents):
        if parent is None or parent in depths:  # nearly always, since replies come after what they answer
            depths[start] = 0 if parent is None else depths[parent] + 1
            continue
        path: dict[int, None] = {}
        node: int | None = start
        while node is not None and node not in depths and node not in path:
            path[node] = None
            node = parents[node]
        if node in path:
            cut.append(last := next(reversed(path)))
            node = parents[last] = None
        for depth, index in enumerate(reversed(path), 0 if node is None else depths[node] + 1):
            depths[index] = depth
    return Tree(parents, [depths[index] for index in range(len(parents))], cut)
