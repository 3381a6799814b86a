"""Training threads pieced together from the corpus, for cases that it hardly holds."""

import random
from collections.abc import Sequence
from dataclasses import replace

from torch import Tensor

from ml.conversation import Comment, CommentLabels, Thread
from ml.encoders.multilingual import Vocabulary
from ml.text.prepared import prepare
from ml.training.cache import CachedReader
from ml.training.material import Item, is_lone_comment, kind
from ml.training.targets import is_derailed

STRAYS_PER_COMMENT = 0.06
REACTIONS_PER_PHOTO = 0.2
BURIED_PER_THREAT = 1.2
MOST_REACTION_RARITY = 1.5  # about one word that is not among the commonest
LEAST_STRAY_WORDS = 7
LEAST_POST_WORDS = 12  # a shorter post leaves its topic open
SPECIFIC, GENERIC = 0.35, 0.1  # a comment's cosine with its own post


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
    for item, comment in (rng.choices(threats, k=count) + rng.choices(calm, k=count * 2)) if count else []:
        parts = rng.choices(filler, k=rng.randint(1, 4))
        parts.insert(rng.randint(0, len(parts)), comment.text)
        comments = [comment.model_copy(update={"text": " ".join(parts)})]
        buried.append(replace(remade(item, Thread(comments=comments)), encoded=True))
    return buried


def is_bare_reaction(item: Item, index: int, vocabulary: Vocabulary) -> bool:
    rarity = sum(vocabulary.word(word)[1] for word in item.prepared.windows[index][0])
    return item.prepared.tree.depths[index] == 0 and rarity < MOST_REACTION_RARITY


def likeness_to_post(
    clean: Sequence[tuple[Item, int]], reader: CachedReader
) -> tuple[Tensor, Tensor, Tensor]:
    """Each comment's sentence, its post's, and their cosine."""
    comments = reader.cache.sentences([item.prepared.windows[index][0] for item, index in clean])
    posts = reader.cache.sentences([item.prepared.post[0] for item, _ in clean])
    return comments, posts, (comments * posts).sum(1)


def photo_reactions(items: Sequence[Item], reader: CachedReader, rng: random.Random) -> list[Item]:
    """A bare "wow" suits any photo."""
    bare = [each for each in clean_comments(items) if is_bare_reaction(*each, reader.vocabulary)]
    likeness = likeness_to_post(bare, reader)[2]
    texts = [
        item.thread.comments[at].text
        for (item, at), cosine in zip(bare, likeness, strict=True)
        if cosine < GENERIC
    ]
    on_topic = CommentLabels(off_topic=False, new_topic=False)
    return [
        remade(
            item,
            item.thread.model_copy(update={"comments": [Comment(text=rng.choice(texts), labels=on_topic)]}),
        )
        for item in items
        if texts and item.thread.images and rng.random() < REACTIONS_PER_PHOTO
    ]


def strays(items: Sequence[Item], reader: CachedReader, rng: random.Random) -> list[Item]:
    """What is plainly about one post is off topic under another. The stray is each thread's last comment."""
    clean = clean_comments(items)
    comments, posts, likeness = likeness_to_post(clean, reader)
    specific = [
        row
        for row, (item, at) in enumerate(clean)
        if likeness[row] > SPECIFIC and len(item.prepared.words[at]) >= LEAST_STRAY_WORDS
    ]
    hosts = [
        row for row, (item, _) in enumerate(clean) if sum(map(len, item.prepared.post)) >= LEAST_POST_WORDS
    ]
    moved = []
    for _ in range(int(len(clean) * STRAYS_PER_COMMENT) if specific and hosts else 0):
        stray, host = rng.choice(specific), rng.choice(hosts)
        if comments[stray] @ posts[host] < SPECIFIC / 2:
            (item, index), (source, at) = clean[host], clean[stray]
            *chain, last = (item.thread.comments[each] for each in item.prepared.tree.chain(index)[-3:])
            chain.append(last.model_copy(update={"text": source.thread.comments[at].text}))
            moved.append(remade(item, item.thread.model_copy(update={"comments": chain, "labels": None})))
    return moved
