"""From a corpus to a bundle. Each step leaves its result in a work folder, so a stopped run carries on."""

import hashlib
import random
from pathlib import Path

import torch
from platformdirs import user_cache_path
from safetensors.torch import load_model, save_model

from ml.bundle import save_bundle
from ml.derailment.scene import COMMITTEE
from ml.encoders.english import EnglishEncoder
from ml.encoders.loading import best_device
from ml.encoders.multilingual import Vocabulary
from ml.encoders.sources import SOURCES
from ml.manifest import Manifest
from ml.network import Network
from ml.training.cache import CachedReader, EncoderCache
from ml.training.calibration import calibrate_collaboration, calibrate_comments
from ml.training.collaboration import labelled_excerpts, train_drail
from ml.training.concepts import CONCEPTS
from ml.training.corpus import CorpusError, read_split
from ml.training.derailment import fit_drift, train_mmconv, train_strays
from ml.training.examples import examples_of
from ml.training.identities import harmless_mentions, written_mentions
from ml.training.images import Siglip, fit_bridge
from ml.training.languages import fit_languages
from ml.training.material import Item, is_lone_comment, material
from ml.training.members import fit_style, train_english, train_multilingual
from ml.training.ngrams import train_ngrams
from ml.training.photos import fit_photo_check
from ml.training.staged import Staged, as_one, stage_items
from ml.training.synthetic import buried_threats, photo_reactions, strays
from ml.training.tuning import tune_encoders
from ml.training.written import written_set


def fingerprint(corpus: Path, seed: int) -> str:
    """Checkpoints serve only the same training files, seed and code."""
    code = Path(__file__).parents[1]
    files = sorted([*corpus.glob("**/train.jsonl*"), *code.glob("**/*.py"), *code.glob("**/*.txt")])
    return hashlib.sha256(b"".join([b"%d" % seed, *(path.read_bytes() for path in files)])).hexdigest()[:16]


class Training:
    def __init__(self, corpus: Path, seed: int, work: Path | None = None) -> None:
        self.seed = seed
        self.train = material([*read_split(corpus, "train"), written_set()], "train", seed)
        self.dev = [item for item in material(read_split(corpus, "dev"), "dev", seed) if item.encoded]
        if not any(not is_lone_comment(item.thread) for item in self.train) or not self.dev:
            raise CorpusError(f"{corpus} needs labelled threads in both train and dev.")
        work = work or user_cache_path("checkrail") / "training"
        self.checkpoints = work / f"run-{fingerprint(corpus, seed)}"
        self.checkpoints.mkdir(parents=True, exist_ok=True)

        device = best_device()
        torch.manual_seed(seed)
        self.network = Network(CONCEPTS).to(device).eval()
        english, vision = (SOURCES[role].record().sha256[:12] for role in ("english", "vision"))
        cache = EncoderCache(work / f"english-{english}", EnglishEncoder(SOURCES["english"].folder(), device))
        self.reader = CachedReader(
            self.network.members, cache, Vocabulary(SOURCES["multilingual"].folder(), device)
        )
        self.siglip = Siglip(work / f"vision-{vision}", device)

    def train_members(self) -> None:
        rng = random.Random(self.seed)
        items = self.train + buried_threats(self.train, rng) + harmless_mentions(self.train, rng)
        items += written_mentions(self.train, rng)
        self.reader.cache.fill(window for item in items if item.encoded for window in item.all_windows)
        examples, ngrams = examples_of(items), self.network.members.ngrams
        fit_languages(self.network.members.languages, self.reader.vocabulary, examples)
        fit_style(self.reader, examples, self.seed)
        train_english(self.reader, examples, self.checkpoints, self.seed)
        train_multilingual(self.reader, examples, self.checkpoints, self.seed)
        if not (saved := self.checkpoints / "ngrams.safetensors").exists():
            train_ngrams(ngrams, examples)
            save_model(ngrams, str(saved))
        load_model(ngrams, saved)
        tune_encoders(self.reader, examples, self.checkpoints, self.seed)
        fit_bridge(self.network.bridge, self.siglip, self.reader, self.train, self.seed)

    def stage(self, items: list[Item]) -> list[Staged]:
        return stage_items(items, self.reader, self.siglip, self.network.bridge)

    def stage_threads(self) -> tuple[list[Staged], list[Staged]]:
        """The threads to learn from, and those with a comment moved into them."""
        threads, rng = (
            [item for item in self.train if not is_lone_comment(item.thread)],
            random.Random(self.seed),
        )
        reactions, moved = photo_reactions(threads, self.reader, rng), strays(threads, self.reader, rng)
        return self.stage(threads + reactions), self.stage(moved)

    def train_threads(self, train: list[Staged], moved: list[Staged], dev: list[Staged]) -> dict[str, float]:
        """Returns the thresholds."""
        taught, checked = (labelled_excerpts(*as_one(part)) for part in (train, dev))
        if not taught or not checked:
            raise CorpusError("Some threads in both train and dev need a `collaborative` label.")
        for seat, model in enumerate(self.network.mmconv.seats):
            train_mmconv(
                model, train, self.checkpoints / f"derailment-{seat}.pt", self.seed * COMMITTEE + seat
            )
        fit_drift(self.network.mmconv.drift, train)
        train_strays(self.network.strays, train, moved, self.checkpoints / "strays.pt", self.seed)
        fit_photo_check(self.network.photos, train, self.siglip)
        train_drail(self.network.drail, *taught, self.checkpoints / "collaboration.pt", self.seed)
        thresholds = calibrate_comments(self.network, dev)
        thresholds["collaborative"] = calibrate_collaboration(self.network.drail, *checked)
        return {name: round(value, 2) for name, value in thresholds.items()}


def train(corpus: Path, out: Path, seed: int, licence: str, work: Path | None = None) -> Manifest:
    training = Training(corpus, seed, work)
    training.train_members()
    thresholds = training.train_threads(*training.stage_threads(), training.stage(training.dev))
    return save_bundle(training.network, thresholds, licence, seed, out)
