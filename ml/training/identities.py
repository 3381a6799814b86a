"""Sentences with a group's name put in.

Public data names groups mostly to abuse them, so a model learns that the name is the abuse, and seldom
threatens them, so it learns that a threat says "you".
"""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from ml.conversation import Comment, CommentLabels, Thread
from ml.training.material import Item
from ml.training.synthetic import clean_comments, remade
from ml.training.written import WRITTEN

ADJECTIVES = (
    "gay lesbian bisexual queer trans transgender straight female black white Asian African Arab Mexican "
    "Indian Chinese Pakistani Roma immigrant Muslim Jewish Hindu Christian Sikh Dalit disabled autistic"
)
PLURALS = (
    "women girls gays lesbians Muslims Jews Hindus Christians Sikhs immigrants refugees Asians Arabs Mexicans"
)
PERSON = re.compile(
    r"\b(?:people|folks|friends?|guys?|person|man|men|woman|women|family|kids?|neighbou?rs?|couple|community"
    r"|members?|colleagues?|parents|dad|mum|mom|son|daughter|wife|husband|brother|sister)\b"
)
SOMEONE = re.compile(r"\b(?:these people|they|them|everyone|you guys|you all)\b(?!['’])", re.IGNORECASE)
# Harmless when said of "them", such sentences may not be when said of a group.
COMPLAINT = re.compile(
    r"\b(?:never|not|no|should|hate|wrong|bad|rid|kill|stole|always)\b|n['’]t\b", re.IGNORECASE
)
SENTENCE = re.compile(r"[^.!?\n]{15,140}[.!?]?")
COPIES = 2
WRITTEN_COPIES = {"threat": 5, "support": 14}  # about as many of each


def naming_a_group(sentence: str, rng: random.Random) -> str | None:
    adjective = rng.choice(ADJECTIVES.split())
    group = rng.choice([f"{adjective} people", rng.choice(PLURALS.split())])
    for pattern, named in ((PERSON, rf"{adjective} \g<0>"), (SOMEONE, group)):
        if pattern.search(sentence):
            return pattern.sub(named, sentence, 1)
    return None


def lone(item: Item, text: str, labels: CommentLabels | None) -> Item:
    return replace(remade(item, Thread(comments=[Comment(text=text.strip(), labels=labels)])), encoded=True)


def written_mentions(items: Sequence[Item], rng: random.Random) -> list[Item]:
    """A threat stays one whoever "they" are, and so does an objection to it."""
    return [
        lone(item, text, comment.labels)
        for item in items
        if item.source.name == WRITTEN
        for comment in item.thread.comments * WRITTEN_COPIES.get(item.thread.slice, 0)
        if SOMEONE.search(comment.text) and (text := naming_a_group(comment.text, rng))
    ]


def harmless_mentions(items: Sequence[Item], rng: random.Random) -> list[Item]:
    """Only from threads labelled warm: "people are idiots" is no longer harmless once it says which."""
    warm = [item for item in items if item.thread.labels and item.thread.labels.behaviours.get("sentiment")]
    labels = CommentLabels(toxic=False, harm=0)
    return [
        lone(item, text, labels)
        for item, index in clean_comments(warm)
        for sentence in SENTENCE.findall(item.thread.comments[index].text) * COPIES
        if not COMPLAINT.search(sentence) and (text := naming_a_group(sentence, rng))
    ]
