"""The trained model with part of its input withheld, as happened now and then in training."""

import random
from collections.abc import Sequence

from sklearn.metrics import roc_auc_score

from ml.conversation import REASONS, Thread
from ml.derailment.scene import Scene, join_scenes
from ml.outputs import columns
from ml.scorer import Scorer
from ml.text.prepared import prepare
from ml.training.corpus import Set
from ml.training.targets import corpus_row


def variants(scorer: Scorer, source: Set, threads: list[Thread]) -> dict[str, Scene]:
    def scene_of(threads: list[Thread]) -> Scene:
        return join_scenes(scorer.scenes([prepare(thread) for thread in threads], source.open_image))

    scene, others = scene_of(threads), random.Random(0).sample(threads, len(threads))
    swapped = [
        one.model_copy(update={"images": other.images}) for one, other in zip(threads, others, strict=True)
    ]
    kept, dropped = scene.posts.new_ones(len(threads)), scene.posts.new_zeros(len(threads))
    return {
        "whole": scene,
        "without the post's text": scene.keeping(dropped, kept, kept),
        "without the chain": scene.keeping(kept, kept, dropped),
        "without the image": scene.keeping(kept, dropped, kept),
        "without SigLIP's text tower": scene._replace(sight=scene.sight * 0),
        "with a wrong image": scene if swapped == threads else scene_of(swapped),
    }


def areas(scorer: Scorer, source: Set, threads: list[Thread], reasons: Sequence[str]) -> dict[str, float]:
    rows = [corpus_row(thread, at) for thread in threads for at in range(len(thread.comments))]
    found = {}
    for name, scene in variants(scorer, source, threads).items():
        truth = scene.sight.new_tensor(rows)[:, columns(*reasons)].sum(1)
        judged = ~truth.isnan() & scene.says_something
        calm = (1 - scorer.network.judge(scene).chances[:, columns(*reasons)]).prod(1)
        found[name] = roc_auc_score(truth[judged].cpu() > 0, -calm[judged].cpu())
    return found


def report(scorer: Scorer, threads: Set, photos: Set) -> None:
    commented = [thread for thread in photos.threads if thread.slice == "comment"]
    for_photo = areas(scorer, photos, commented, ["off_topic"])
    print("| AUC | derailed, in threads | off topic for its photo |\n|---|--:|--:|")
    for name, area in areas(scorer, threads, threads.threads, REASONS).items():
        print(f"| {name} | {area:.3f} | {for_photo[name]:.3f} |", flush=True)
