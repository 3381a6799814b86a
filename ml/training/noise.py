"""Typos, look-alike letters and stray spaces, for training and for the noise test."""

import random
import re

from ml.conversation import Thread

KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
NEIGHBOURS = {
    key: row[max(at - 1, 0) : at] + row[at + 1 : at + 2] for row in KEY_ROWS for at, key in enumerate(row)
}
DISGUISES = {
    "a": "а@4á",
    "c": "сç",
    "e": "е3é",
    "i": "і1!í",
    "l": "1ł",
    "o": "о0ö",
    "p": "р",
    "s": "ѕ$5",
    "t": "7τ",
    "u": "υü*",
}


def noisy_word(word: str, rng: random.Random) -> str:
    at = rng.randrange(len(word) - 1)
    letter = word[at].lower()
    before, after = word[:at], word[at + 1 :]
    return rng.choice(
        [
            before + rng.choice(NEIGHBOURS[letter]) + after,
            before + after[0] + letter + after[1:],
            before + after,
            before + rng.choice(DISGUISES.get(letter, letter)) + after,
            "".join(rng.choice(DISGUISES.get(each, each)) if rng.random() < 0.4 else each for each in word),
            f"{before}{letter} {after}",
        ]
    )


def noisy_text(text: str, rng: random.Random, share: float = 0.15) -> str:
    return re.sub(
        "[a-zA-Z]{2,}", lambda word: noisy_word(word[0], rng) if rng.random() < share else word[0], text
    )


def noisy_thread(thread: Thread, rng: random.Random) -> Thread:
    comments = [
        comment.model_copy(update={"text": noisy_text(comment.text, rng)}) for comment in thread.comments
    ]
    post = {"title": noisy_text(thread.title, rng), "text": noisy_text(thread.text, rng)}
    return thread.model_copy(update={"comments": comments, **post})
