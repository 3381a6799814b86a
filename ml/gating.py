"""One comment's scores as a differentiable function of how present each of its words is.

A gate of 1 is the word as written and 0 is a blank in its place, for every member of the ensemble at once.
Integrating over the gates equals integrating over the embeddings and summing by word.
"""

from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional as F

from ml.adapter import Adapter
from ml.derailment.overlap import OVERLAP_WIDTH, Lexicon, compared_texts, overlap
from ml.derailment.scene import NO_PARENT, Scene
from ml.encoders.english import EnglishEncoder
from ml.encoders.multilingual import Vocabulary
from ml.encoders.tokens import WordTokenizer, padded
from ml.harm.ensemble import foreignness
from ml.harm.isolation import isolate_threats
from ml.harm.second_opinion import all_members, shares
from ml.network import Network
from ml.outputs import ANY_WINDOW, COLUMN
from ml.reader import Reader
from ml.reading import TUNED, Reading, joined, pool
from ml.text.prepared import Prepared
from ml.text.words import Window

MOST_OPEN_WINDOWS = 3  # of a long comment, those that decide; the rest stay as written


def siblings(scene: Scene, index: int, count: int) -> Scene:
    """A row for the parent, then `count` copies of the comment, each with a copy of the post."""
    parent = int(scene.parent[index])
    rows = scene.parent.new_tensor([index if parent == NO_PARENT else parent] + [index] * count)
    copy = torch.arange(count + 1, device=rows.device)
    return Scene(
        scene.reading.take(rows),
        scene.pictures[rows],
        scene.sight[rows],
        scene.post_facts[rows],
        scene.parent_facts[rows],
        scene.chain[rows],
        known=copy == 0,
        depth=copy.clamp(max=1),
        parent=torch.where((copy > 0) & (parent != NO_PARENT), 0, NO_PARENT),
        thread=copy,
        posts=scene.posts.expand(count + 1, -1, -1),
    )


def gated_tokens(window: Window, gates: Tensor, tokenize: WordTokenizer) -> tuple[Tensor, Tensor, Tensor]:
    """The ids, then for each step the mask and each token's gate."""
    ids, words, mask = padded([tokenize(window)], gates.device)
    # Markers belong to word -1, so they take the added last gate, which is always open.
    return ids, mask.expand(len(gates), -1), F.pad(gates, (0, 1), value=1)[:, words[0], None]


def gated_embeddings(
    window: Window, gates: Tensor, words: EnglishEncoder | Vocabulary
) -> tuple[Tensor, Tensor]:
    ids, mask, present = gated_tokens(window, gates, words.tokenize)
    return words.blank.lerp(words.embed(ids), present.to(words.blank)), mask


class GatedComment:
    def __init__(
        self,
        network: Network,
        reader: Reader,
        prepared: Prepared,
        scene: Scene,
        index: int,
        adapter: Adapter | None,
    ) -> None:
        self.network, self.reader, self.prepared, self.adapter = network, reader, prepared, adapter
        self.scene, self.index = scene, index
        [self.windows] = isolate_threats([prepared.windows[index]], network.members.ngrams)
        self.starts = list(accumulate(map(len, self.windows), initial=0))
        self.as_written = reader.read([self.windows])
        pieces = [reader.vocabulary.tokenize(window) for window in self.windows]
        self.strangeness = (
            network.members.languages(padded(pieces, reader.device)) if pieces else torch.zeros(0)
        )
        lexicon = Lexicon(reader.vocabulary, compared_texts(prepared, index))
        self.bag, self.others = lexicon.bags([0]), lexicon.bags([1, 2])

    def open_windows(self, flag: str) -> list[int]:
        strength = self.as_written.logits[:, :, COLUMN[flag]].mean(1)
        strongest = strength.topk(min(MOST_OPEN_WINDOWS, len(strength))).indices
        if flag in ANY_WINDOW:
            strongest = strongest[strength[strongest] > strength.max() - 2]
        return sorted(strongest.tolist())

    def read_window(self, at: int, gates: Tensor) -> Reading:
        window, reader, members = self.windows[at], self.reader, self.network.members
        written = self.copies(at, len(gates))
        ids, mask, present = gated_tokens(window, gates, reader.vocabulary.tokenize)
        embeddings = members.multilingual.embed(ids, reader.vocabulary.meanings(ids)) * present
        multilingual = members.multilingual(embeddings, mask).logits
        terms = members.ngrams.word_terms([window])
        ngrams = members.ngrams.blend(torch.tensordot(gates, terms, 1), terms.sum(0, keepdim=True))
        english, sentence, style = multilingual, written.sentence, written.style
        if sentence.any():
            embeddings, mask = gated_embeddings(window, gates, reader.encoder)
            english, sentence, style = members.from_english(reader.encoder(embeddings, mask), mask)

        first = torch.stack([english, multilingual, ngrams], 1)
        # The encoders that were asked about the words as written are asked all along the way.
        weights, opinions = shares(written.logits[:, :TUNED]), []
        for tuned, weight in zip(reader.tuned, weights[0], strict=True):
            opinions.append(torch.zeros_like(ngrams))
            if weight:
                embeddings, mask = gated_embeddings(window, gates, tuned.words)
                opinions[-1] = tuned.member(*tuned.bert(embeddings, mask), mask).logits
        logits = all_members(first, torch.stack(opinions, 1), weights, self.strangeness[at, None])
        return written._replace(logits=logits, sentence=sentence, style=style)

    def copies(self, at: int, count: int) -> Reading:
        return self.as_written.take(torch.full((count,), at))

    def chances(self, gates: Tensor, opened: list[int]) -> Tensor:
        """[steps, words] to [steps, outputs]"""
        steps, count = len(gates), len(self.windows)
        parts = [
            self.read_window(at, gates[:, self.starts[at] : self.starts[at + 1]])
            if at in opened
            else self.copies(at, steps)
            for at in range(count)
        ]
        by_step = torch.arange(count * steps).view(count, steps).T.flatten()
        reading = pool(joined(parts).take(by_step), torch.full((steps,), count, device=gates.device))

        scene = siblings(self.scene, self.index, steps)
        bag = self.bag._replace(weights=self.bag.weights * gates[:, None, : self.bag.weights.shape[1]])
        overlaps = F.pad(overlap(bag, self.others), (0, 0, 0, 0, 1, 0))
        gated = scene._replace(
            reading=joined([scene.reading.take(slice(1)), reading]),
            post_facts=torch.cat([overlaps[:, 0], scene.post_facts[:, OVERLAP_WIDTH:]], 1),
            parent_facts=torch.cat([overlaps[:, 1], scene.parent_facts[:, OVERLAP_WIDTH:]], 1),
        )
        shift = None
        if self.adapter:
            by_word = self.adapter.word_shifts(self.prepared.words[self.index]).to(gates)
            shift = self.adapter.comment_shift(F.pad(gates @ by_word, (0, 0, 1, 0)))
        # The language stays what it was, or words would be credited merely for being English.
        return self.network.judge(gated, shift, foreignness(scene.reading)).chances[1:]
