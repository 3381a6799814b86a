"""Reads texts alone: three quick members see each window, and a fine-tuned one where they leave doubt."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress

import torch
from torch import Tensor, nn

from ml.cores import Cores
from ml.encoders import english
from ml.encoders.english import Encoded, EnglishEncoder
from ml.encoders.loading import fast_products
from ml.encoders.multilingual import Vocabulary
from ml.encoders.tokens import MOST_TOKENS, Tokens, WordTokenizer, batches_by_tokens, padded
from ml.harm.languages import Languages
from ml.harm.members import EnglishMember, MultilingualMember
from ml.harm.ngrams import NgramMember
from ml.harm.second_opinion import TunedEncoder, all_members, shares
from ml.harm.tuned import TunedMember
from ml.reading import ENGLISH, MULTILINGUAL, NGRAMS, STYLE_WIDTH, TUNED, Reading, blank_reading
from ml.text.words import Window

WINDOWS_AT_ONCE = 4096
# The English encoder is most of the cost, and a comment's opening shows its topic. The others read it all.
OPENING_WORDS = 80


class Members(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.english = EnglishMember()
        self.multilingual = MultilingualMember()
        self.ngrams = NgramMember()
        self.tuned_english = TunedMember()
        self.tuned_multilingual = TunedMember()
        self.languages = Languages()
        self.style = nn.Linear(english.WIDTH, STYLE_WIDTH)  # principal components, not learnt by gradient

    def from_english(self, encoded: Encoded, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits, sentence and style."""
        return self.english(encoded, mask).logits, encoded.sentence, self.style(mean_token(encoded, mask))


def mean_token(encoded: Encoded, mask: Tensor) -> Tensor:
    return (mask[:, None].float() @ encoded.tokens)[:, 0] / mask.sum(1, keepdim=True)


def in_opening(text: Sequence[Window]) -> Iterator[tuple[Window, bool]]:
    starts = accumulate(map(len, text), initial=0)
    return ((window, start < OPENING_WORDS) for window, start in zip(text, starts, strict=False))


class Reader:
    def __init__(self, members: Members, encoder: EnglishEncoder, vocabulary: Vocabulary) -> None:
        self.members, self.encoder, self.vocabulary = members, encoder, vocabulary
        self.device = vocabulary.table.device
        # Small batches stay in a processor's cache; a GPU wants large ones.
        self.batch_tokens = 65_536 if self.device.type == "cuda" else 512
        self.cores = Cores(1 if self.device.type == "cuda" else torch.get_num_threads())

    @cached_property
    def tuned(self) -> tuple[TunedEncoder, TunedEncoder]:
        return (
            TunedEncoder(self.members.tuned_english, self.encoder),
            TunedEncoder(self.members.tuned_multilingual, self.vocabulary),
        )

    def encode(self, tokens: Tokens) -> Encoded:
        with fast_products():
            return self.encoder(self.encoder.embed(tokens.ids), tokens.mask)

    def read(self, texts: Sequence[Sequence[Window]]) -> Reading:
        """A row for each window of each text."""
        windows = [each for text in texts for each in in_opening(text)]
        distinct = sorted(dict.fromkeys(windows), key=lambda each: len(each[0]))
        reading, done = blank_reading(len(distinct), self.device), 0
        while done < len(distinct):
            part = slice(done, done + WINDOWS_AT_ONCE)
            try:
                self.fill(reading.take(part), *zip(*distinct[part], strict=True))
                done = part.stop
            except torch.OutOfMemoryError:
                if self.batch_tokens <= MOST_TOKENS:
                    raise
                self.batch_tokens //= 2
        rows = {each: row for row, each in enumerate(distinct)}
        return reading.take(torch.tensor([rows[each] for each in windows], dtype=torch.long))

    def fill(self, reading: Reading, windows: Sequence[Window], opening: Sequence[bool]) -> None:
        def read_english(tokens: Tokens) -> tuple[Tensor, Tensor, Tensor]:
            return self.members.from_english(self.encode(tokens), tokens.mask)

        legible = [
            early and len(self.encoder.tokenize(each).ids) > 2
            for each, early in zip(windows, opening, strict=True)
        ]
        # Started first, so that they run while this thread does the rest.
        in_english = self.cores.each(read_english, self.batches(windows, legible, self.encoder.tokenize))
        everything = self.batches(windows, [True] * len(windows), self.vocabulary.tokenize)
        convolved = self.cores.each(self.convolve, everything)
        reading.words.copy_(torch.tensor([len(window) for window in windows]))
        reading.windows.fill_(1)
        logits, strangeness = reading.logits, torch.zeros_like(reading.words)
        logits[:, NGRAMS] = self.members.ngrams(windows)
        for rows, answers in convolved:
            logits[rows, MULTILINGUAL], strangeness[rows] = answers
        logits[:, ENGLISH] = logits[:, MULTILINGUAL]  # stands in where the English encoder reads nothing
        for rows, parts in in_english:
            logits[rows, ENGLISH], reading.sentence[rows], reading.style[rows] = parts
        first = logits[:, :TUNED]
        logits.copy_(all_members(first, *self.second_opinions(windows, first), strangeness))

    def convolve(self, tokens: Tokens) -> tuple[Tensor, Tensor]:
        """The multilingual member's logits, and how strange each window's language is."""
        member, (ids, _, mask) = self.members.multilingual, tokens
        logits = member(member.embed(ids, self.vocabulary.meanings(ids)), mask).logits
        return logits, self.members.languages(tokens)

    def second_opinions(self, windows: Sequence[Window], first: Tensor) -> tuple[Tensor, Tensor]:
        """Each fine-tuned encoder's logits, and its say."""
        weights = shares(first)
        opinions = torch.zeros_like(first[:, : len(self.tuned)])
        asked = [
            self.cores.each(tuned.logits, self.batches(windows, wanted, tuned.words.tokenize))
            for tuned, wanted in zip(self.tuned, weights.T.bool().tolist(), strict=True)
        ]
        for seat, answers in enumerate(asked):
            for rows, logits in answers:
                opinions[rows, seat] = logits
        return opinions, weights

    def batches(
        self, windows: Sequence[Window], wanted: Sequence[bool], tokenize: WordTokenizer
    ) -> Iterator[tuple[list[int], Tokens]]:
        rows = list(compress(range(len(windows)), wanted))
        pieces = [tokenize(windows[row]) for row in rows]
        for batch in batches_by_tokens([len(each.ids) for each in pieces], self.batch_tokens):
            yield [rows[at] for at in batch], padded([pieces[at] for at in batch], self.device)
