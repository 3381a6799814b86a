"""Which windows a fine-tuned encoder reads: English ones that leave doubt, and all in other languages."""

import torch
from torch import Tensor

from ml.encoders.bert import Bert
from ml.encoders.english import EnglishEncoder
from ml.encoders.loading import fast_products
from ml.encoders.multilingual import Vocabulary
from ml.encoders.tokens import Tokens
from ml.harm.languages import discounted
from ml.harm.ngrams import englishness
from ml.harm.tuned import TunedMember
from ml.outputs import columns
from ml.reading import IS_ANY_WINDOW, NGRAMS

# Logits that one window in fifteen or so passes in an ordinary thread.
DOUBTFUL = {
    "hostile": 0.0,
    "threat": -3.0,
    "gender": -2.0,
    "religion": -2.0,
    "descent": -2.0,
    "political": -1.0,
}
LEAST_SHARE = 0.1


def doubt(logits: Tensor) -> Tensor:
    """[windows]: above 0 where a first look at a window does not clear it."""
    return (logits[:, columns(*DOUBTFUL)] - logits.new_tensor([*DOUBTFUL.values()])).amax(1)


def shares(first: Tensor) -> Tensor:
    """[windows, 2]: the say of the English and of the multilingual encoder. Neither starts with a jump."""
    english = ((englishness(first[:, NGRAMS]) - LEAST_SHARE) / (1 - 2 * LEAST_SHARE)).clamp(0, 1)
    return torch.stack([english * (2 * doubt(first.mean(1))).clamp(0, 1), 1 - english], 1)


def all_members(first: Tensor, opinions: Tensor, shares: Tensor, strangeness: Tensor) -> Tensor:
    """Where no encoder was asked, and on what they did not learn, the first opinions' mean stands in."""
    mean = first.mean(1, keepdim=True)
    change = ((opinions - mean) * shares[..., None]).sum(1, keepdim=True) * IS_ANY_WINDOW.to(mean.device)
    return discounted(torch.cat([first, mean + change], 1), strangeness * shares[:, 1])


class TunedEncoder:
    def __init__(self, member: TunedMember, words: EnglishEncoder | Vocabulary) -> None:
        self.member, self.words = member, words
        self.bert = Bert(words.folder, words.table.device)
        member.merge_into(self.bert)

    def logits(self, tokens: Tokens) -> Tensor:
        with fast_products():
            [states] = self.bert(self.words.embed(tokens.ids), tokens.mask)
        return self.member(states, tokens.mask).logits
