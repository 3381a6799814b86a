"""Fine-tuning the two encoders of the second opinion."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ml.encoders.bert import Bert
from ml.encoders.english import EnglishEncoder
from ml.encoders.multilingual import Vocabulary
from ml.encoders.tokens import padded
from ml.harm.members import Answer
from ml.harm.tuned import TunedMember
from ml.reader import Reader
from ml.text.words import Window
from ml.training.examples import Example
from ml.training.hard_cases import (
    english_examples,
    foreign_examples,
    foreign_threat_examples,
    threat_examples,
)
from ml.training.members import train_neural

REHEARSED_SHARE = 0.07  # of the rest, so that a last round on threats forgets nothing


def tune(
    member: TunedMember,
    words: EnglishEncoder | Vocabulary,
    examples: Sequence[Example],
    checkpoint: Path,
    seed: int,
    epochs: int,
    rate: float = 1.5e-3,
) -> None:
    device = words.table.device
    bert = Bert(words.folder, device).float()
    for linear, change in member.beside(bert):
        linear.register_forward_hook(change.add_to)

    def answer(windows: list[Window]) -> Answer:
        ids, _, mask = padded([words.tokenize(window) for window in windows], device)
        return member(*bert(words.embed(ids), mask), mask)

    train_neural(
        member, answer, words.tokenize, examples, checkpoint, seed, epochs, rate=rate, batch_tokens=1200
    )


def tune_in_rounds(
    member: TunedMember,
    words: EnglishEncoder | Vocabulary,
    examples: Sequence[Example],
    threats: Sequence[Example],
    checkpoint: Path,
    seed: int,
    epochs: int,
) -> None:
    tune(member, words, examples, checkpoint, seed, epochs)
    rehearsed = [replace(each, repeats=each.repeats * REHEARSED_SHARE) for each in examples]
    tune(
        member,
        words,
        [*threats, *rehearsed],
        checkpoint.with_stem(f"{checkpoint.stem}-threats"),
        seed,
        1,
        8e-4,
    )


def tune_encoders(reader: Reader, examples: Sequence[Example], work: Path, seed: int) -> None:
    members = reader.members
    english, threats = english_examples(examples, members.ngrams), threat_examples(examples, members.ngrams)
    tune_in_rounds(
        members.tuned_english, reader.encoder, english, threats, work / "tuned-english.pt", seed, 2
    )
    foreign = foreign_examples(examples) or english  # a corpus of English alone has nothing better
    threats, checkpoint = foreign_threat_examples(examples), work / "tuned-multilingual.pt"
    tune_in_rounds(members.tuned_multilingual, reader.vocabulary, foreign, threats, checkpoint, seed, 3)
