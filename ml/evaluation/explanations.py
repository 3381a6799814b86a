"""Whether the words shown are the ones that people marked, and the ones that the score rests on."""

import random
from collections.abc import Iterator, Sequence

from tqdm import tqdm

from ml.conversation import Comment, Thread, WordWeight
from ml.evaluation.metrics import mean
from ml.evaluation.scored import Figure, Scored
from ml.explain import Explainer
from ml.integration import MOST_ERROR
from ml.scorer import Scorer

SAMPLE = 150
DELETED_WORDS = 3


def without(text: str, words: Sequence[WordWeight]) -> Thread:
    for start, end, _ in sorted(words, reverse=True):
        text = text[:start] + text[end:]
    return Thread(comments=[Comment(text=text)])


def explanations(scorer: Scorer, scored: Scored) -> Iterator[Figure]:
    rng = random.Random(0)
    rows = [row for row in scored.rows() if row.labels.spans and "toxic" in row.scores.flags]
    marked, errors, top_falls, random_falls = [], [], [], []
    for row in tqdm(
        rng.sample(rows, min(len(rows), SAMPLE)), "Explaining", leave=False, disable=None if rows else True
    ):
        text = row.comment.text
        found = Explainer(scorer, without(text, [])).explain(0, ["toxic"])
        words = sorted(found.words["toxic"], key=lambda word: -word[2])
        marked.append(any(start < words[0][1] and words[0][0] < end for start, end in row.labels.spans or []))
        errors.append(found.errors["toxic"])
        if len(words) > 2 * DELETED_WORDS:
            variants = [
                without(text, part) for part in ([], words[:DELETED_WORDS], rng.sample(words, DELETED_WORDS))
            ]
            whole, less_top, less_random = (
                result.comments[0].toxic or 0 for result in scorer.score(variants)
            )
            top_falls.append(whole - less_top)
            random_falls.append(whole - less_random)
    yield from mean("top word lies in a marked span", marked)
    yield from mean("completeness error", errors)
    yield from mean("completeness error under 5%", [error < MOST_ERROR for error in errors])
    yield from mean("fall in score without the top 3 words", top_falls)
    yield from mean("fall in score without 3 at random", random_falls)
