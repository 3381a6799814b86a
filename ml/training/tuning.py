"""Fine-tuning the two encoders of the second opinion."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ml.encoders.english import EnglishEncoder
from ml.encoders.loading import bert_layers
from ml.encoders.multilingual import Vocabulary
from ml.encoders.tokens import padded
from ml.harm.members import Answer
from ml.harm.tuned import LAYERS, TunedMember
from ml.reader import Reader
from ml.text.words import Window
from ml.training.examples import Example
from ml.training.hard_cases import english_examples, foreign_examples, threat_examples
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
    bert = bert_layers(words.folder, device, LAYERS).float()
    for linear, change in member.beside(bert):
        linear.register_forward_hook(change.add_to)

    def answer(windows: list[Window]) -> Answer:
        ids, _, mask = padded([words.tokenize(window) for window in windows], device)
        return member(bert(inputs_embeds=words.embed(ids).float(), attention_mask=mask)[0], mask)

    train_neural(
        member, answer, words.tokenize, examples, checkpoint, seed, epochs, rate=rate, batch_tokens=1200
    )


def tune_encoders(reader: Reader, examples: Sequence[Example], work: Path, seed: int) -> None:
    members = reader.members
    english = english_examples(examples, members.ngrams)
    tune(members.tuned_english, reader.encoder, english, work / "tuned-english.pt", seed, 2)
    rehearsed = [replace(each, repeats=each.repeats * REHEARSED_SHARE) for each in english]
    sharpening = threat_examples(examples, members.ngrams) + rehearsed
    tune(members.tuned_english, reader.encoder, sharpening, work / "tuned-threats.pt", seed, 1, 8e-4)
    foreign = foreign_examples(examples) or english  # a corpus of English alone has nothing better
    tune(members.tuned_multilingual, reader.vocabulary, foreign, work / "tuned-multilingual.pt", seed, 3)
