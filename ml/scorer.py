"""All three models behind one call. The worker, `checkrail score` and `checkrail evaluate` all come here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import torch
from torch import Tensor

from ml.adapter import Adapter
from ml.bundle import load_bundle
from ml.collaboration.judging import add_collaboration
from ml.conversation import CommentScores, Thread, ThreadScores
from ml.derailment.photos import looked_closer
from ml.derailment.scene import Scene, join_scenes
from ml.encoders.english import EnglishEncoder
from ml.encoders.loading import best_device
from ml.encoders.multilingual import Vocabulary
from ml.encoders.sources import SOURCES
from ml.encoders.vision import ImageTower, TextTower
from ml.manifest import BundleError, Signature, bundle_folder
from ml.outputs import OUTPUTS
from ml.reader import Reader
from ml.results import comment_scores
from ml.staging import Known, stage
from ml.states import pack_comments, pack_post
from ml.text.prepared import Prepared, prepare

OpenImage = Callable[[str], bytes | None]

BATCH_COMMENTS = 2000


class Scorer:
    def __init__(self, bundle: Path | None = None, device: torch.device | None = None) -> None:
        self.device = device or best_device()
        self.manifest, network = load_bundle(bundle or bundle_folder())
        self.network, self.version = network.to(self.device), self.manifest.version
        encoder = EnglishEncoder(self.encoder_folder("english"), self.device)
        self.reader = Reader(
            network.members, encoder, Vocabulary(self.encoder_folder("multilingual"), self.device)
        )
        # Scoring, captioning and explaining ask about the same few images and texts in turn.
        self.look = lru_cache(maxsize=16)(lambda data: self.image_tower(data))
        self.read = lru_cache(maxsize=256)(lambda text: self.text_tower(text))

    def encoder_folder(self, role: str) -> Path:
        return SOURCES[role].folder(self.manifest.encoders[role])

    @cached_property
    def image_tower(self) -> ImageTower:
        return ImageTower(self.encoder_folder("vision"), self.device)

    @cached_property
    def text_tower(self) -> TextTower:
        return TextTower(self.encoder_folder("vision"), self.device)

    def caption(self, data: bytes) -> str:
        return "" if (image := self.look(data)) is None else self.network.bridge.caption(image)

    def scenes(
        self, threads: Sequence[Prepared], open_image: OpenImage | None, known: Sequence[Known] | None = None
    ) -> list[Scene]:
        @cache
        def look(reference: str) -> Tensor | None:
            return self.look(data) if open_image and (data := open_image(reference)) else None

        scenes = stage(self.reader, threads, self.network.bridge.seeing(look), known)
        return [
            looked_closer(prepared, scene, self.network.photos.doubt(scene), look, self.read)
            if prepared.thread.images
            else scene
            for prepared, scene in zip(threads, scenes, strict=True)
        ]

    def signature(self, adapter: Adapter | None) -> str:
        if adapter and adapter.base_version != self.version:
            raise BundleError(
                f"{adapter.version} corrects model {adapter.base_version}, not {self.version}. Retrain it."
            )
        return str(Signature(self.version, adapter.version if adapter else ""))

    @torch.no_grad()
    def score(
        self,
        threads: Sequence[Thread],
        open_image: OpenImage | None = None,
        known: Sequence[Known] | None = None,
        adapter: Adapter | None = None,
        collaboration: bool = True,
    ) -> list[ThreadScores]:
        """`known` holds, per thread, states from earlier calls by comment id. Those comments are left out."""
        if not threads:
            return []
        prepared = [prepare(thread) for thread in threads]
        scenes = self.scenes(prepared, open_image, known)
        whole = join_scenes(scenes)
        results = self.judge(prepared, whole, adapter)
        if collaboration:
            add_collaboration(results, prepared, whole, self.network, adapter)
        return results

    def stream(
        self, threads: Iterable[Thread], open_image: OpenImage | None = None
    ) -> Iterator[tuple[Thread, ThreadScores]]:
        """Any number of threads, in the memory of one batch."""
        batch, size = [], 0
        for thread in threads:
            batch.append(thread)
            size += 1 + len(thread.comments)
            if size >= BATCH_COMMENTS:
                yield from zip(batch, self.score(batch, open_image), strict=True)
                batch, size = [], 0
        yield from zip(batch, self.score(batch, open_image), strict=True)

    @torch.no_grad()
    def judge(self, threads: Sequence[Prepared], whole: Scene, adapter: Adapter | None) -> list[ThreadScores]:
        model, posts = self.signature(adapter), whole.posts.cpu()
        results = [
            ThreadScores(id=prepared.thread.id, model=model, state=pack_post(post))
            for prepared, post in zip(threads, posts, strict=True)
        ]
        rows = (~whole.known).nonzero()[:, 0]
        if not len(rows):
            return results
        every = (words for prepared in threads for words in prepared.words)
        texts = ([] if known else words for words, known in zip(every, whole.known.tolist(), strict=True))
        judgement = self.network.judge(whole, adapter.shift_of(texts) if adapter else None)
        comments = [comment for prepared in threads for comment in prepared.thread.comments]
        has_post = [bool(prepared.post or post.any()) for prepared, post in zip(threads, posts, strict=True)]
        states = pack_comments(whole.reading.take(rows), judgement.chain[rows], whole.pictures[rows])
        columns = (
            whole.thread,
            whole.reading.words > 0,
            whole.pictures.any(1),
            judgement.chances,
            judgement.forecast,
        )
        for row, state, thread, has_words, has_image, chances, forecast in zip(
            rows.tolist(), states, *(column[rows].tolist() for column in columns), strict=True
        ):
            scores = CommentScores(id=comments[row].id, state=state)
            if has_words or has_image:
                by_name = dict(zip(OUTPUTS, chances, strict=True))
                thresholds = self.manifest.thresholds
                scores = comment_scores(
                    scores, by_name, forecast, thresholds, has_post=has_post[thread], has_words=has_words
                )
            results[thread].comments.append(scores)
        return results
