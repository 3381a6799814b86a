"""What the encoders and the ensemble's members make of a text alone, before its thread is considered."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ml.encoders import english
from ml.encoders.english import Encoded, EnglishEncoder
from ml.encoders.multilingual import Vocabulary
from ml.encoders.tokens import MOST_TOKENS, Tokens, WordTokenizer, batches_by_tokens, padded
from ml.harm.members import EnglishMember, MultilingualMember
from ml.harm.ngrams import NgramMember
from ml.outputs import ANY_WINDOW, OUTPUTS
from ml.text.words import Window

MEMBERS = 3
STYLE_WIDTH = 96
SHAPES = [(MEMBERS, len(OUTPUTS)), (english.WIDTH,), (STYLE_WIDTH,), (), ()]
WINDOWS_AT_ONCE = 4096
IS_ANY_WINDOW = torch.tensor([name in ANY_WINDOW for name in OUTPUTS])


class Reading(NamedTuple):
    """One row per window or, once pooled, per comment."""

    logits: Tensor  # [rows, MEMBERS, outputs]: English, multilingual, n-grams
    sentence: Tensor  # [rows, english.WIDTH]: what it is about; zero where the English encoder knows no word
    style: Tensor  # [rows, STYLE_WIDTH]: how it is put
    words: Tensor  # [rows]
    windows: Tensor  # [rows]

    def take(self, rows: Tensor | slice) -> "Reading":
        return Reading(*(part[rows] for part in self))


def joined(readings: Sequence[Reading]) -> Reading:
    return Reading(*map(torch.cat, zip(*readings, strict=True)))


def blank_reading(rows: int, device: torch.device) -> Reading:
    return Reading(*(torch.zeros(rows, *shape, device=device) for shape in SHAPES))


def pool_mean(values: Tensor, words: Tensor, counts: Tensor) -> Tensor:
    """From windows to comments, `counts` windows each. Longer windows weigh more."""
    weights = words.view(-1, *[1] * (values.dim() - 1))
    totals = torch.segment_reduce(weights, "sum", lengths=counts).clamp(min=1)
    return torch.segment_reduce(values * weights, "sum", lengths=counts) / totals


def pool_logits(logits: Tensor, words: Tensor, counts: Tensor) -> Tensor:
    strongest = torch.segment_reduce(logits, "max", lengths=counts).nan_to_num(neginf=0)
    return torch.where(IS_ANY_WINDOW.to(logits.device), strongest, pool_mean(logits, words, counts))


def pool(windows: Reading, counts: Tensor) -> Reading:
    return Reading(
        pool_logits(windows.logits, windows.words, counts),
        F.normalize(pool_mean(windows.sentence, windows.words, counts), dim=-1),
        pool_mean(windows.style, windows.words, counts),
        torch.segment_reduce(windows.words, "sum", lengths=counts),
        counts.float(),
    )


class Members(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.english = EnglishMember()
        self.multilingual = MultilingualMember()
        self.ngrams = NgramMember()
        self.style = nn.Linear(english.WIDTH, STYLE_WIDTH)  # principal components, not learnt by gradient

    def from_english(self, encoded: Encoded, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits, sentence and style."""
        legible = mask.sum(1, keepdim=True) > 2
        style = self.style(mean_token(encoded, mask))
        return self.english(encoded, mask).logits, encoded.sentence * legible, style * legible


def mean_token(encoded: Encoded, mask: Tensor) -> Tensor:
    return (encoded.tokens * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


class Reader:
    def __init__(self, members: Members, encoder: EnglishEncoder, vocabulary: Vocabulary) -> None:
        self.members, self.encoder, self.vocabulary = members, encoder, vocabulary
        self.device = vocabulary.table.device
        # Small batches stay in a processor's cache; a GPU wants large ones.
        self.batch_tokens = 65_536 if self.device.type == "cuda" else 1024

    def encode(self, windows: Sequence[Window], tokens: Tokens) -> Encoded:
        return self.encoder(self.encoder.embed(tokens.ids), tokens.mask)

    def read(self, windows: Sequence[Window]) -> Reading:
        rows = {window: row for row, window in enumerate(sorted(dict.fromkeys(windows), key=len))}
        distinct, reading = list(rows), blank_reading(len(rows), self.device)
        done = 0
        while done < len(distinct):
            part = slice(done, done + WINDOWS_AT_ONCE)
            try:
                self.fill(reading.take(part), distinct[part])
                done = part.stop
            except torch.OutOfMemoryError:
                if self.batch_tokens <= MOST_TOKENS:
                    raise
                self.batch_tokens //= 2
        return reading.take(torch.tensor([rows[window] for window in windows], dtype=torch.long))

    def fill(self, reading: Reading, windows: Sequence[Window]) -> None:
        members = self.members
        for rows, tokens in self.batches(windows, self.encoder.tokenize):
            encoded = self.encode([windows[row] for row in rows], tokens)
            parts = members.from_english(encoded, tokens.mask)
            reading.logits[rows, 0], reading.sentence[rows], reading.style[rows] = parts
        for rows, tokens in self.batches(windows, self.vocabulary.tokenize):
            embeddings = members.multilingual.embed(tokens.ids, self.vocabulary.embed(tokens.ids))
            reading.logits[rows, 1] = members.multilingual(embeddings, tokens.mask).logits
        reading.logits[:, 2] = members.ngrams(windows)
        reading.words.copy_(torch.tensor([len(window) for window in windows]))
        reading.windows.fill_(1)

    def batches(
        self, windows: Sequence[Window], tokenize: WordTokenizer
    ) -> Iterator[tuple[list[int], Tokens]]:
        pieces = [tokenize(window) for window in windows]
        for rows in batches_by_tokens([len(each.ids) for each in pieces], self.batch_tokens):
            yield rows, padded([pieces[row] for row in rows], self.device)
