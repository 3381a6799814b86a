"""A bundle on disk: the network's weights as safetensors, and a JSON manifest."""

import hashlib
from pathlib import Path

from safetensors.torch import load, save

from ml.encoders.sources import SOURCES
from ml.manifest import MANIFEST, WEIGHTS, BundleError, Manifest, read_manifest
from ml.network import Network


def save_bundle(
    network: Network, thresholds: dict[str, float], licence: str, seed: int, folder: Path
) -> Manifest:
    tensors = {
        name: each.half() if each.is_floating_point() else each for name, each in network.state_dict().items()
    }
    weights = save({name: each.cpu().contiguous() for name, each in tensors.items()})
    digest = hashlib.sha256(weights).hexdigest()
    manifest = Manifest(
        version=digest[:10],
        licence=licence,
        seed=seed,
        encoders={role: source.record() for role, source in SOURCES.items()},
        thresholds=thresholds,
        concepts=network.bridge.concepts,
        weights_sha256=digest,
    )
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in ((WEIGHTS, weights), (MANIFEST, f"{manifest.model_dump_json(indent=1)}\n".encode())):
        (partial := folder / f"{name}.partial").write_bytes(content)
        partial.replace(folder / name)
    return manifest


def load_bundle(folder: Path) -> tuple[Manifest, Network]:
    manifest = read_manifest(folder)
    path = folder / WEIGHTS
    weights = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(weights).hexdigest() != manifest.weights_sha256:
        raise BundleError(f"{path} is missing, damaged or not the file that its manifest describes.")
    network = Network(manifest.concepts)
    try:
        network.load_state_dict(load(weights))
    except RuntimeError as error:
        raise BundleError(
            f"{path} does not hold the networks of format {manifest.format_version}."
        ) from error
    return manifest, network.eval().requires_grad_(False)
