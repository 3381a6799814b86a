"""On dev: the members' weights, so that a probability means what it says, and the thresholds."""

from collections import Counter
from collections.abc import Sequence

import torch
from sklearn.metrics import precision_recall_curve
from torch import Tensor

from ml.collaboration.drail import Drail
from ml.collaboration.excerpts import Excerpts
from ml.conversation import REASONS, TARGETS
from ml.derailment.facts import described
from ml.derailment.scene import join_scenes
from ml.harm.ensemble import Ensemble, foreignness, terms
from ml.network import Network
from ml.outputs import COLUMN, TOPIC_REASONS, columns
from ml.reading import MEMBERS
from ml.training.examples import repeats_for
from ml.training.loop import known_loss, minimise
from ml.training.material import is_lone_comment
from ml.training.staged import Staged

# Sets of lone comments are full of abuse and threads are not, so `toxic` and `spam` are weighted down.
LONE_PREVALENCE = {"english": 0.05, "other": 0.25}
LONE_ENGLISH_WEIGHT = 0.1
# Threats are ten times rarer in the English sets than in the others, and one threshold serves both.
# Long comments are not raised, since they offer so many sentences to take out of context.
ENGLISH_THREAT_WEIGHT = 6.0
# A flag for the wrong reason still brings a derailed comment to a moderator, so reasons are flagged sooner.
REASON_LENIENCE = 0.85
# Few threads say outright that an attack came next. The many that only imply it would drown them.
TOLD_ATTACK_WEIGHT = 6.0
LEAST_THRESHOLD = 0.2
HARM_THRESHOLD = 0.4
THREAT_THRESHOLD = 0.25  # missing a threat costs three times as much as a false alarm
FORECAST_FALSE_ALARMS = 0.1


def fit_scale_and_shift(logits: Tensor, targets: Tensor) -> Tensor:
    change = logits.new_zeros(2, logits.shape[1], requires_grad=True)
    minimise(
        lambda: (
            known_loss(logits * (1 + change[0]) + change[1], targets) * len(logits) + change.square().sum()
        ),
        change,
    )
    return torch.stack([1 + change[0], change[1]]).detach()


def as_they_ended(hazards: Tensor) -> Tensor:
    """Most branches simply end, and the chance that is shown must allow for that."""
    outcomes = hazards.nan_to_num()
    return outcomes.where(outcomes.cumsum(1) == outcomes, torch.nan)


def row_weights(staged: Sequence[Staged], targets: Tensor) -> Tensor:
    sizes = Counter(each.item.source.name for each in staged)
    kinds = [
        (
            lone := is_lone_comment(each.item.thread),
            bool(each.item.thread.images),
            repeats_for(sizes[each.item.source.name] * 8) if lone else 1,
            each.tells_of_attack,
        )
        for each in staged
        for _ in each.targets
    ]
    lone_rows, photos, repeats, attack_told = targets.new_tensor(kinds).T
    weights = repeats[:, None].expand_as(targets).clone()
    weights[:, columns(*TOPIC_REASONS)] *= 1 - 0.98 * photos[:, None]
    weights[attack_told > 0, COLUMN["attack_next"]] *= TOLD_ATTACK_WEIGHT
    english = targets[:, COLUMN["english"]] == 1
    short = torch.cat([each.scene.reading.windows for each in staged]) == 1
    weights[english & short & (targets[:, COLUMN["threat"]] == 1), COLUMN["threat"]] *= ENGLISH_THREAT_WEIGHT
    for column in columns("toxic", "spam"):
        for language, rows in (("english", english), ("other", ~english)):
            yes, no = (rows & (lone_rows > 0) & (targets[:, column] == answer) for answer in (1, 0))
            odds = LONE_PREVALENCE[language] / (1 - LONE_PREVALENCE[language])
            weights[yes, column] *= odds * no.sum() / yes.sum().clamp(min=1)
        weights[english & (lone_rows > 0), column] *= LONE_ENGLISH_WEIGHT
    return weights


def fit_ensemble(
    ensemble: Ensemble, values: Tensor, foreign: Tensor, targets: Tensor, weights: Tensor
) -> None:
    """Held near a plain average, since dev has few examples of the rare labels."""
    average = torch.zeros_like(ensemble.english)
    average[:MEMBERS] = 1 / MEMBERS
    in_thread = columns(*REASONS, "attack_next")
    average[:MEMBERS, in_thread], average[MEMBERS, in_thread] = 0.5 / MEMBERS, 0.5
    firmness = torch.full_like(average, 5.0)
    firmness[-2:] = torch.tensor([[2.0], [0.2]])

    def loss() -> Tensor:
        strain = (ensemble.english - average).square() + (ensemble.other - ensemble.english).square() / 2
        return known_loss(ensemble(values, foreign), targets, weights) + (firmness * strain).sum() / len(
            targets
        )

    for weight in ensemble.parameters():
        weight.copy_(average)
    minimise(lambda: loss() * 100, *ensemble.parameters())


def best_f1_threshold(chances: Tensor, targets: Tensor, lenience: float = 1) -> float:
    """For calibrated probabilities, half the best F1: steadier than the point where dev happens to peak."""
    known = ~targets.isnan()
    if not targets[known].any():
        return 0.5
    precision, recall, _ = precision_recall_curve(targets[known].cpu(), chances[known].cpu())
    return max(lenience * float((precision * recall / (precision + recall + 1e-9)).max()), LEAST_THRESHOLD)


def alarm_threshold(calm_chances: Tensor) -> float:
    return float(calm_chances.quantile(1 - FORECAST_FALSE_ALARMS)) if len(calm_chances) else 0.5


@torch.no_grad()
def calibrate_comments(network: Network, staged: Sequence[Staged]) -> dict[str, float]:
    """Returns the thresholds."""
    scene = join_scenes([each.scene for each in staged])
    targets, hazards = (
        torch.cat([each.targets for each in staged]),
        torch.cat([each.hazards for each in staged]),
    )
    context = network.mmconv(scene, described(scene))
    values, foreign = terms(scene.reading, context), foreignness(scene.reading)
    fit_ensemble(network.ensemble, values, foreign, targets, row_weights(staged, targets))
    clean = targets[:, columns(*REASONS)].sum(1) == 0
    followed = clean & ~hazards[:, 0].isnan()
    network.hazard_calibration.copy_(
        fit_scale_and_shift(context.hazards[followed], as_they_ended(hazards[followed]))
    )

    judgement = network.judge(scene)
    chances = judgement.chances
    in_threads = ~targets[:, columns(*REASONS)].isnan().any(1)
    thresholds = {"hostile": 0.5, "harm": HARM_THRESHOLD, "threat": THREAT_THRESHOLD}
    for names, rows, lenience in ((REASONS, in_threads, REASON_LENIENCE), (TARGETS, ~in_threads, 1)):
        thresholds |= {
            name: best_f1_threshold(chances[rows, COLUMN[name]], targets[rows, COLUMN[name]], lenience)
            for name in names
        }
    stayed_calm = clean & (hazards[:, 0] == 0) & (hazards[:, :3].nansum(1) == 0)
    thresholds["forecast"] = alarm_threshold(judgement.forecast[stayed_calm, 1])
    attack = COLUMN["attack_next"]
    thresholds["attack_forecast"] = alarm_threshold(chances[targets[:, attack] == 0, attack])
    return thresholds


@torch.no_grad()
def calibrate_collaboration(model: Drail, excerpts: Excerpts, targets: Tensor) -> float:
    """Returns the threshold."""
    scores = model(excerpts).scores
    model.calibration.copy_(fit_scale_and_shift(model.marginal_logits(scores), targets))
    return best_f1_threshold(model.marginal_logits(scores)[:, 0].sigmoid(), targets[:, 0])
