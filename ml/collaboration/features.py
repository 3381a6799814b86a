"""The paper's features for each behaviour, for one window of a thread."""

import math
import re
from collections import Counter

from ml.conversation import Behaviour, Comment
from ml.text.prepared import Prepared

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

NAMES: dict[Behaviour, str] = {
    "idea_flow": (
        "chained_words like_post like_parent like_earlier reasons reply depth words sentences short"
    ),
    "reference": ("second_person quotes names_someone reply follows like_parent by_poster returns depth"),
    "sentiment": "warmth exclaims jokes hostile agreement disagreement by_poster",
    "balance": "depth word_share returns has_author reasons like_post words sentences short",
    "back_and_forth": (
        "agreement disagreement reasons second_person answers_back returns has_author "
        "by_poster quotes like_parent depth words"
    ),
    "questions": "asks question_words second_person answered by_poster like_post words",
    "engagement": "returns links jokes reasons like_post answered words sentences short",
    "rudeness": "toxic hostile short second_person exclaims",
    "controversy": "upvotes downvotes has_votes disagreement agreement hostile quotes depth",
}
FEATURES_OF = {behaviour: tuple(names.split()) for behaviour, names in NAMES.items()}
FEATURES = tuple(sorted({name for names in FEATURES_OF.values() for name in names}))
SHAPE_WIDTH = 6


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
