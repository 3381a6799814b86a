"""The papers' ablations, with the shipped bundle's reading of a corpus, measured on its dev split.

python -m benchmarks.ablations CORPUS [--work DIR]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.ablations import collaboration, derailment, harm
from ml.bundle import load_bundle
from ml.manifest import bundle_folder
from ml.scorer import Scorer
from ml.training.corpus import read_split
from ml.training.examples import examples_of
from ml.training.pipeline import Training
from ml.training.staged import Staged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--work", type=Path, help="the work folder of `checkrail train`, to reuse its encodings"
    )
    options = parser.parse_args()
    training = Training(options.corpus, 0, options.work)
    manifest, shipped = load_bundle(bundle_folder())
    training.network.load_state_dict(shipped.state_dict())

    def dev(name: str) -> list[Staged]:
        return training.stage([item for item in training.dev if item.source.name == name])

    threads, comma = dev("threads"), dev("comma")
    sets = {each.name: each for each in read_split(options.corpus, "dev", ["threads", "photos"])}
    derailment.report(Scorer(), sets["threads"], sets["photos"])
    harm.report_ensembles(training.network, comma, manifest.thresholds)
    with TemporaryDirectory() as scratch:
        examples = examples_of([item for item in training.train if item.source.name == "comma"])
        harm.report_contrastive(training.reader, examples, comma, Path(scratch))
        train = training.stage([item for item in training.train if item.source.name == "threads"])
        collaboration.report(train, threads, Path(scratch))


if __name__ == "__main__":
    main()
