"""The trained model with part of its input withheld, as happened now and then in training."""

from collections.abc import Sequence

import torch
from sklearn.metrics import roc_auc_score

from ml.conversation import REASONS
from ml.derailment.scene import Scene, join_scenes
from ml.network import Network
from ml.outputs import columns
from ml.text.prepared import POST_WINDOWS
from ml.training.staged import Staged


def variants(scene: Scene) -> dict[str, Scene]:
    kept, dropped = scene.posts.new_ones(len(scene.posts)), scene.posts.new_zeros(len(scene.posts))
    others = torch.randperm(len(scene.posts), generator=torch.Generator().manual_seed(0))
    swapped = torch.cat([scene.posts[:, :POST_WINDOWS], scene.posts[others, POST_WINDOWS:]], 1)
    return {
        "whole": scene,
        "without the post's text": scene.keeping(dropped, kept, kept),
        "without the chain": scene.keeping(kept, kept, dropped),
        "without the image": scene.keeping(kept, dropped, kept),
        "with a wrong image": scene._replace(posts=swapped),
    }


@torch.no_grad()
def areas(network: Network, staged: Sequence[Staged], reasons: Sequence[str]) -> dict[str, float]:
    truth = torch.cat([each.targets for each in staged])[:, columns(*reasons)].sum(1).cpu()
    found = {}
    for name, scene in variants(join_scenes([each.scene for each in staged])).items():
        calm = (1 - network.judge(scene).chances[:, columns(*reasons)]).prod(1).cpu()
        found[name] = roc_auc_score(truth[~truth.isnan()] > 0, -calm[~truth.isnan()])
    return found


def report(network: Network, threads: Sequence[Staged], photos: Sequence[Staged]) -> None:
    comments = [each for each in photos if each.item.thread.slice == "comment"]
    for_photo = areas(network, comments, ["off_topic"])
    print("| AUC | derailed, in threads | off topic for its photo |\n|---|--:|--:|")
    for name, area in areas(network, threads, REASONS).items():
        print(f"| {name} | {area:.3f} | {for_photo[name]:.3f} |", flush=True)
