"""Training threads pieced together from the corpus, for cases that it hardly holds."""

import random
from collections.abc import Sequence
from dataclasses import replace

from ml.conversation import Comment, CommentLabels, Thread
from ml.text.prepared import prepare
from ml.training.cache import CachedReader
from ml.training.material import Item, is_lone_comment, kind
from ml.training.targets import is_derailed

STRAYS_PER_THREAD = 0.4
REACTIONS_PER_PHOTO = 0.6
BURIED_PER_THREAT = 1.5
SPECIFIC, GENERIC = 0.35, 0.12  # a comment's cosine with its own post


def remade(item: Item, thread: Thread) -> Item:
    return replace(item, prepared=prepare(thread), synthetic=True)


def clean_comments(items: Sequence[Item]) -> list[tuple[Item, int]]:
    return [
        (item, index)
        for item in items
        if item.prepared.post and not item.thread.images
        for index, comment in enumerate(item.thread.comments)
        if is_derailed(comment) is False and len(item.prepared.windows[index]) == 1
    ]


def buried_threats(items: Sequence[Item], rng: random.Random) -> list[Item]:
    """A short threat among harmless sentences is still a threat; the same without it is not."""
    filler = [
        text for item, at in clean_comments(items) if 20 < len(text := item.thread.comments[at].text) < 110
    ]
    lone = [item for item in items if is_lone_comment(item.thread) and item.thread.language in ("", "en")]
    short = [(item, comment) for item in lone if len((comment := item.thread.comments[0]).text) < 90]
    threats = [each for each in short if each[1].labels and kind(each[1].labels) == "threat"]
    calm = [each for each in short if each[1].labels and each[1].labels.harm == 0]
    count = int(len(threats) * BURIED_PER_THREAT) if filler and calm else 0
    buried = []
    for item, comment in (rng.choices(threats, k=count) + rng.choices(calm, k=count // 2)) if count else []:
        parts = rng.choices(filler, k=rng.randint(1, 4))
        parts.insert(rng.randint(0, len(parts)), comment.text)
        comments = [comment.model_copy(update={"text": " ".join(parts)})]
        buried.append(replace(remade(item, Thread(comments=comments)), encoded=True))
    return buried


def moved_comments(items: Sequence[Item], reader: CachedReader, rng: random.Random) -> list[Item]:
    """What is plainly about one post is off topic under another. A bare "wow" suits any photo."""
    clean = clean_comments(items)
    comments = reader.read([item.prepared.windows[index][0] for item, index in clean])
    posts = reader.read([item.prepared.post[0] for item, _ in clean])
    likeness = (comments.sentence * posts.sentence).sum(1)
    specific = ((likeness > SPECIFIC) & (comments.words >= 6)).nonzero()[:, 0].tolist()
    generic = ((likeness < GENERIC) & (comments.words <= 7)).nonzero()[:, 0].tolist()
    generic = [row for row in generic if clean[row][0].prepared.tree.depths[clean[row][1]] == 0]

    def text(row: int) -> str:
        item, index = clean[row]
        return item.thread.comments[index].text

    moved = []
    for _ in range(int(len({id(item) for item, _ in clean}) * STRAYS_PER_THREAD) if specific else 0):
        stray, host = rng.choice(specific), rng.randrange(len(clean))
        if comments.sentence[stray] @ posts.sentence[host] < GENERIC:
            item, index = clean[host]
            chain = [
                item.thread.comments[at].model_copy(update={"labels": None})
                for at in item.prepared.tree.chain(index)
            ]
            chain[-1] = chain[-1].model_copy(
                update={"text": text(stray), "labels": CommentLabels(off_topic=True)}
            )
            moved.append(remade(item, item.thread.model_copy(update={"comments": chain, "labels": None})))
    on_topic = CommentLabels(off_topic=False, new_topic=False)
    for item in items:
        if generic and item.thread.images and rng.random() < REACTIONS_PER_PHOTO:
            reaction = Comment(text=text(rng.choice(generic)), labels=on_topic)
            moved.append(
                remade(item, item.thread.model_copy(update={"comments": [reaction], "labels": None}))
            )
    return moved
