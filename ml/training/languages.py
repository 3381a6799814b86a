"""Counting which of the multilingual vocabulary's pieces the corpus uses."""

import json
from collections.abc import Sequence

import torch

from ml.encoders.multilingual import PIECES, Vocabulary
from ml.harm.languages import ODDS_STEP, Languages
from ml.outputs import COLUMN
from ml.training.examples import Example

ENGLISH_SHARE, UNSEEN_SHARE = 0.25, 0.05
MOST_ODDS = 3


def fit_languages(languages: Languages, vocabulary: Vocabulary, examples: Sequence[Example]) -> None:
    # The tokenizer knows each piece's log-probability in all the text that it was made from.
    pieces = json.loads((vocabulary.folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    anywhere = torch.tensor([score for _, score in pieces]).exp()
    in_corpus = torch.zeros(PIECES)
    for is_english, share in ((True, ENGLISH_SHARE), (False, 1 - ENGLISH_SHARE)):
        windows = (each.windows[0] for each in examples if each.row[COLUMN["english"]] == is_english)
        ids = [piece for window in windows for word in window for piece in vocabulary.tokenize.word_ids(word)]
        in_corpus += share * torch.tensor(ids, dtype=torch.long).bincount(minlength=PIECES) / max(len(ids), 1)
    odds = ((1 - UNSEEN_SHARE) * in_corpus / anywhere + UNSEEN_SHARE).log().clamp(max=MOST_ODDS)
    languages.odds.copy_((odds / ODDS_STEP).round())
