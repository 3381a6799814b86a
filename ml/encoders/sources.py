"""Where pretrained encoders come from, and that they are the ones a bundle was trained on."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from tqdm import tqdm

from ml.manifest import BundleError, EncoderRecord

WEIGHTS = "model.safetensors"
FILES = ("config.json", "tokenizer.json", WEIGHTS)


def progress_bar(title: str) -> type[tqdm]:
    """The hub's own bar names no model, and is silent in a log, where a long download looks like a hang."""

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"desc": title, "disable": False, "mininterval": 2})

    return Bar


@dataclass(frozen=True)
class Source:
    name: str

    def folder(self, expected: EncoderRecord | None = None) -> Path:
        paths = [self.file(name) for name in FILES]
        if expected and (found := self.record().sha256) != expected.sha256:
            raise BundleError(
                f"The weights in {paths[-1]} (SHA-256 {found[:12]}) are not those of {expected.name} "
                f"that the bundle was trained on ({expected.sha256[:12]}). Use those, or train on these."
            )
        return paths[-1].parent

    def record(self) -> EncoderRecord:
        with self.file(WEIGHTS).open("rb") as weights:
            return EncoderRecord(name=self.name, sha256=hashlib.file_digest(weights, "sha256").hexdigest())

    def file(self, name: str) -> Path:
        if root := os.environ.get("CHECKRAIL_ENCODERS"):
            path = Path(root, self.name.partition("/")[2], name)
            if not path.is_file():
                raise BundleError(
                    f"CHECKRAIL_ENCODERS is set, but {path} is missing. It is part of {self.name}."
                )
            return path
        # Once downloaded, nothing asks the network again.
        if isinstance(cached := try_to_load_from_cache(self.name, name), str):
            return Path(cached)
        try:
            return Path(hf_hub_download(self.name, name, tqdm_class=progress_bar(f"{self.name}: {name}")))
        except Exception as error:  # the hub's errors share no base class
            raise BundleError(
                f"Could not download {self.name} from Hugging Face: {error}. "
                "Check the network, or name a folder that holds it in CHECKRAIL_ENCODERS."
            ) from error


SOURCES = {
    "english": Source("sentence-transformers/all-MiniLM-L6-v2"),
    "multilingual": Source("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"),
    "vision": Source("google/siglip-base-patch16-224"),
}
