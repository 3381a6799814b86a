"""The paper's features for each behaviour, for one window of a thread."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.collaboration.windows import WINDOW_COMMENTS
from ml.conversation import Behaviour, Comment
from ml.outputs import COLUMN
from ml.reading import Reading
from ml.text.prepared import POST_WINDOWS, Prepared

# Discourse markers are inputs to the networks, which learn what they are worth.
MARKERS = {
    "second_person": "you your you're yours you've you'd u ur",
    "agreement": "agree agreed exactly true right yes yeah yep indeed correct fair",
    "disagreement": "disagree no not wrong but however actually nonsense isn't doesn't don't though",
    "reasons": "because since therefore example instead if so means suggest try should could maybe",
    "warmth": "thanks thank please great good nice love welcome cheers glad appreciate sorry :) :-) :d",
    "jokes": "lol lmao haha hahaha rofl xd 😂 🤣",
    "question_words": "what why how where when which who anyone",
}
MARKER_OF = {word: name for name, words in MARKERS.items() for word in words.split()}
SENTENCE_END = re.compile(r"[.!?।\n]+")

SIZE = ("words", "sentences", "short")
FEATURES_OF: dict[Behaviour, tuple[str, ...]] = {
    "idea_flow": ("chained_words", "like_post", "like_parent", "like_earlier", "reasons", "reply", "depth", *SIZE),
    "reference": ("second_person", "quotes", "names_someone", "reply", "follows", "like_parent", "by_poster", "returns", "depth"),
    "sentiment": ("warmth", "exclaims", "jokes", "hostile", "agreement", "disagreement", "by_poster"),
    "balance": ("depth", "word_share", "returns", "has_author", "reasons", "like_post", *SIZE),
    "back_and_forth": ("agreement", "disagreement", "reasons", "second_person", "answers_back", "returns", "has_author", "by_poster", "quotes", "like_parent", "depth", "words"),
    "questions": ("asks", "question_words", "second_person", "answered", "by_poster", "like_post", "words"),
    "engagement": ("returns", "links", "jokes", "reasons", "like_post", "answered", *SIZE),
    "rudeness": ("toxic", "hostile", "short", "second_person", "exclaims"),
    "controversy": ("upvotes", "downvotes", "has_votes", "disagreement", "agreement", "hostile", "quotes", "depth"),
}  # fmt: skip
FEATURES = tuple(sorted({name for names in FEATURES_OF.values() for name in names}))
SHAPE_WIDTH = 6


class Excerpt(NamedTuple):
    """Padded to WINDOW_COMMENTS rows. Stacked, each has a leading dimension."""

    features: Tensor  # [comments, FEATURES]
    text: Tensor  # [comments, sentence and style]
    mask: Tensor  # [comments]
    shape: Tensor  # [SHAPE_WIDTH]: how the words are shared among the people


def stack_excerpts(excerpts: Sequence[Excerpt]) -> Excerpt:
    return Excerpt(*map(torch.stack, zip(*excerpts, strict=True)))


def own_features(comment: Comment, words: list[str]) -> dict[str, float]:
    markers = Counter(MARKER_OF.get(word) or MARKER_OF.get(word.strip(".,!?")) for word in words)
    votes = comment.score or 0
    counts = {name: markers[name] for name in MARKERS} | {
        "words": len(words),
        "sentences": len(SENTENCE_END.findall(comment.text)),
        "asks": sum(word.endswith("?") for word in words),
        "exclaims": sum(word.endswith("!") for word in words),
        "links": sum(word.startswith("http ") for word in words),
        "upvotes": min(max(votes, 0), 100),
        "downvotes": min(max(-votes, 0), 100),
    }
    return {name: math.log1p(count) for name, count in counts.items()} | {
        "short": len(words) < 8,
        "quotes": comment.text.startswith(">") or "\n>" in comment.text,
        "has_votes": comment.score is not None,
        "has_author": bool(comment.author),
    }


def turn_features(prepared: Prepared, window: list[int]) -> list[dict[str, float]]:
    comments, parents = prepared.thread.comments, prepared.tree.parents
    authors = {index: comments[index].author or index for index in window}
    answered = {parents[index] for index in window}
    total = sum(len(prepared.words[index]) for index in window)
    depths: dict[int | None, int] = {}
    stems: set[str] = set()
    spoken: set[str | int] = set()
    rows = []
    for index in window:
        comment, parent = comments[index], parents[index]
        words = [word.plain for word in prepared.words[index]]
        own_stems = {word[:5] for word in words if len(word) > 4}
        depths[index] = depths.get(parent, 0) + 1
        grandparent = None if parent is None else parents[parent]
        turn = {
            "chained_words": math.log1p(len(own_stems & stems)),
            "reply": parent in authors and bool(comment.parent_id),
            "follows": parent in authors and not comment.parent_id,
            "depth": math.log(depths[index]),
            "answered": index in answered,
            "word_share": len(words) / total,
            "returns": authors[index] in spoken,
            "answers_back": grandparent is not None and authors.get(grandparent) == authors[index],
            "by_poster": bool(comment.author) and comment.author == prepared.thread.author,
            "names_someone": any(
                word.startswith(("@", "u/")) or word.strip(",:") in spoken for word in words
            ),
        }
        rows.append(own_features(comment, words) | turn)
        stems |= own_stems
        spoken.add(authors[index])
    return rows


def shape_of(prepared: Prepared, window: list[int]) -> list[float]:
    words: Counter[str | int] = Counter()
    for index in window:
        words[prepared.thread.comments[index].author or index] += len(prepared.words[index])
    shares = [count / words.total() for count in words.values()]
    entropy = -sum(share * math.log(share) for share in shares)
    substantial = sum(count >= 25 for count in words.values())
    post = math.log1p(sum(map(len, prepared.post)))
    return [len(window), len(words), entropy, max(shares), substantial, post]


def excerpt(prepared: Prepared, window: list[int], thread: Reading, post: Tensor) -> Excerpt:
    reading = thread.take(torch.tensor(window))
    sentences = reading.sentence
    earlier = F.normalize(sentences.cumsum(0) - sentences)
    parents = [prepared.tree.parents[index] for index in window]
    above = thread.sentence[[parent or 0 for parent in parents]] * post.new_tensor(
        [[parent is not None] for parent in parents]
    )
    modelled = {
        "like_post": sentences @ F.normalize(post[:POST_WINDOWS].sum(0), dim=0),
        "like_parent": (sentences * above).sum(1),
        "like_earlier": (sentences * earlier).sum(1),
        "toxic": reading.logits[:, :2, COLUMN["toxic"]].mean(1),
        "hostile": reading.logits[:, :2, COLUMN["hostile"]].mean(1),
    }
    features = post.new_tensor(
        [[row.get(name, 0) for name in FEATURES] for row in turn_features(prepared, window)]
    )
    features[:, [FEATURES.index(name) for name in modelled]] = torch.stack(list(modelled.values()), 1)
    padding = (0, 0, 0, WINDOW_COMMENTS - len(window))
    return Excerpt(
        F.pad(features, padding),
        F.pad(torch.cat([sentences * 6, reading.style], 1), padding),
        torch.arange(WINDOW_COMMENTS, device=post.device) < len(window),
        post.new_tensor(shape_of(prepared, window)),
    )
