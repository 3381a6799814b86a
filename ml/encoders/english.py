"""The frozen English sentence encoder."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.encoders.loading import bert_layers, word_table
from ml.encoders.tokens import WordTokenizer

LAYERS, WIDTH = 6, 384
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
        self.bert = bert_layers(folder, device, LAYERS)
        self.table = word_table(folder).to(device, self.bert.dtype)
        self.blank = self.embed(torch.tensor(self.bert.config.pad_token_id))

    def embed(self, ids: Tensor) -> Tensor:
        return self.table[ids]

    def __call__(self, embeddings: Tensor, mask: Tensor) -> Encoded:
        layers = self.bert(
            inputs_embeds=embeddings, attention_mask=mask, output_hidden_states=True
        ).hidden_states
        tokens = torch.stack([F.layer_norm(layers[layer], (WIDTH,)) for layer in TOKEN_LAYERS]).mean(0)
        sentence = (layers[-1] * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return Encoded(tokens.float(), F.normalize(sentence.float(), dim=-1))
