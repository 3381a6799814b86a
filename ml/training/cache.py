"""What the frozen encoder made of each window, on disk, so that it is computed once and survives a stop."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from ml.encoders.english import WIDTH, Encoded, EnglishEncoder
from ml.encoders.multilingual import Vocabulary
from ml.encoders.tokens import Tokens, batches_by_tokens, padded
from ml.reader import Members, Reader, in_opening
from ml.reading import Reading
from ml.text.words import Window

SHARD_WINDOWS = 2048
BATCH_TOKENS = 1024


def key_of(ids: list[int]) -> int:
    return int.from_bytes(hashlib.blake2b(np.array(ids, dtype=np.int32).tobytes(), digest_size=7).digest())


class EncoderCache:
    def __init__(self, folder: Path, encoder: EnglishEncoder) -> None:
        self.folder, self.encoder = folder, encoder
        self.entries: dict[int, tuple[Tensor, Tensor]] = {}
        self.keys: dict[Window, int] = {}
        folder.mkdir(parents=True, exist_ok=True)
        for path in folder.glob("*.safetensors"):
            self.map(path)

    def key(self, window: Window) -> int:
        if window not in self.keys:
            self.keys[window] = key_of(self.encoder.tokenize(window).ids)
        return self.keys[window]

    def map(self, path: Path) -> None:
        shard = load_file(path)
        tokens = shard["tokens"].split(shard["lengths"].tolist())
        self.entries.update(
            zip(shard["keys"].tolist(), zip(tokens, shard["sentences"], strict=True), strict=True)
        )

    def fill(self, windows: Iterable[Window]) -> None:
        missing = list(
            {self.key(window): window for window in windows if self.key(window) not in self.entries}.values()
        )
        for start in tqdm(
            range(0, len(missing), SHARD_WINDOWS), "Encoding", disable=len(missing) <= SHARD_WINDOWS
        ):
            self.write(missing[start : start + SHARD_WINDOWS])

    @torch.no_grad()
    def write(self, windows: list[Window]) -> None:
        pieces = [self.encoder.tokenize(window) for window in windows]
        keys, states, sentences = [], [], []
        for batch in batches_by_tokens([len(each.ids) for each in pieces], BATCH_TOKENS):
            tokens = padded([pieces[index] for index in batch], self.encoder.table.device)
            encoded = self.encoder(self.encoder.embed(tokens.ids), tokens.mask)
            keys += [(self.key(windows[index]), len(pieces[index].ids)) for index in batch]
            states.append(encoded.tokens[tokens.mask].half().cpu())
            sentences.append(encoded.sentence.half().cpu())
        names, lengths = torch.tensor(keys).T.contiguous().clone()
        shard = {
            "keys": names.clone(),
            "lengths": lengths.clone(),
            "tokens": torch.cat(states),
            "sentences": torch.cat(sentences),
        }
        path = self.folder / f"{keys[0][0]:014x}.safetensors"
        save_file(shard, partial := path.with_suffix(".partial"))
        self.map(partial.rename(path))

    def sentences(self, windows: Sequence[Window]) -> Tensor:
        self.fill(windows)
        found = [self.entries[self.key(window)][1] for window in windows]
        return torch.stack(found).float() if found else torch.zeros(0, WIDTH)

    def __getitem__(self, windows: Sequence[Window]) -> tuple[Encoded, Tensor]:
        return self.padded([self.key(window) for window in windows])

    def padded(self, keys: Sequence[int]) -> tuple[Encoded, Tensor]:
        """With the mask."""
        tokens, sentences = zip(*(self.entries[key] for key in keys), strict=True)
        device = self.encoder.table.device
        states = pad_sequence(list(tokens), batch_first=True).to(device).float()
        mask = torch.arange(states.shape[1]) < torch.tensor([[len(each)] for each in tokens])
        return Encoded(states, torch.stack(sentences).to(device).float()), mask.to(device)


class CachedReader(Reader):
    def __init__(self, members: Members, cache: EncoderCache, vocabulary: Vocabulary) -> None:
        super().__init__(members, cache.encoder, vocabulary)
        self.cache = cache

    def read(self, texts: Sequence[Sequence[Window]]) -> Reading:
        self.cache.fill(window for text in texts for window, opening in in_opening(text) if opening)
        return super().read(texts)

    def encode(self, tokens: Tokens) -> Encoded:
        sizes = tokens.mask.sum(1).tolist()
        return self.cache.padded(
            [key_of(ids[:size]) for ids, size in zip(tokens.ids.tolist(), sizes, strict=True)]
        )[0]
