"""The frozen English sentence encoder."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.encoders.bert import LAYERS, Bert, word_table
from ml.encoders.bert import WIDTH as WIDTH
from ml.encoders.tokens import WordTokenizer

PADDING = 0
# Middle layers know what each word does in its sentence; the last only serves the sentence's vector.
TOKEN_LAYERS = (3, 5)
# It would spell other scripts out letter by letter, slowly and to no purpose.
OTHER_SCRIPTS = re.compile("[\u0370-\u1dff\u1f00-\u1fff\u2e80-\ud7ff]+")


class Encoded(NamedTuple):
    tokens: Tensor  # [windows, tokens, WIDTH]
    sentence: Tensor  # [windows, WIDTH]


class EnglishEncoder:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.folder, self.tokenize = folder, WordTokenizer(folder, partial(OTHER_SCRIPTS.sub, " "))
        self.bert, self.table = Bert(folder, device), word_table(folder).to(device)
        self.blank = self.table[PADDING]

    def embed(self, ids: Tensor) -> Tensor:
        return self.table[ids]

    def __call__(self, embeddings: Tensor, mask: Tensor) -> Encoded:
        *middle, last = self.bert(embeddings, mask, (*TOKEN_LAYERS, LAYERS))
        tokens = torch.stack([F.layer_norm(states, (WIDTH,)) for states in middle]).mean(0)
        return Encoded(tokens, F.normalize((last * mask[..., None]).sum(1)))
