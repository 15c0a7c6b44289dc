"""Is declaring All-Indi ever right?

A declaration scores -30, and without a bust penalty no hand can score below 0. So it is tried with
penalties, against the preset's `equilibrium`, which was trained without them. The evaluator decides
from one seed, and what a declaration gains is measured from another.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import strategy
from experiments.common import PRESETS, Experiment, interval, run, with_margin
from hazari_ai._advice.evaluator import advise
from hazari_ai._advice.measuring import measure
from hazari_ai._advice.simulation import Situation
from hazari_ai._base.running import Run
from hazari_ai._learning.exploit import trial_hand

PENALTIES = (100, 50)


def gains_from_declaring(rules: hz.Rules, seed: int, number: int) -> list[float]:
    """For each penalty; NaN where the evaluator would not declare."""
    usual, gains = strategy("equilibrium", rules), [np.nan] * len(PENALTIES)
    situation = Situation(trial_hand(rules, seed, number), rules, (usual,) * 3, usual.player)
    for at, penalty in enumerate(PENALTIES):
        harsher = replace(situation, rules=replace(rules, all_indi=True, bust_penalty=penalty))
        advice = advise(harsher, 512, 1, Run(seed + number))
        if advice.all_indi is None:
            break  # nor would it with a smaller penalty
        fresh, declaring = Run(seed + number + 10**9), advice.all_indi.partition
        gains[at] = -measure(harsher, [advice.best], advice.best, 512, fresh, declaring)[-1].behind
    return gains


def all_indi(experiment: Experiment) -> None:
    hands, rows = experiment.count(1000, 3), []
    for preset in PRESETS:
        measured = partial(gains_from_declaring, hz.Rules.parse(preset), experiment.seed)
        by_penalty = np.transpose(experiment.map(measured, range(hands)))
        rows += [
            {"rules": preset, "bust_penalty": penalty, "hands": hands}
            | interval("declared_share", ~np.isnan(gains))
            | interval("points_a_deal", np.nan_to_num(gains))
            for penalty, gains in zip(PENALTIES, by_penalty, strict=True)
        ]
    frame = pd.DataFrame(rows)
    shown = frame[["rules", "bust_penalty", "hands"]].assign(
        declared=with_margin(frame, "declared_share"), gain=with_margin(frame, "points_a_deal", 2)
    )
    experiment.table("declarations", frame, shown)


if __name__ == "__main__":
    run(all_indi)
