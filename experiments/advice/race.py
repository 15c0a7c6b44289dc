"""What does default advice lose to a far longer run, and how wide is its interval?

The long run has sixteen times the deals and races three times as many ideas. Both choices then
play the same fresh deals, which chose neither. Each random hand is one observation.
"""

from functools import partial

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import points_at
from experiments.common import PRESETS, Experiment, interval, run, with_margin
from hazari_ai._advice.choosing import choose
from hazari_ai._base.running import Run
from hazari_ai._engine.candidates import find_candidates

TIMES, IDEAS = 16, 50
FIGURES = ("loss", "margin_of_the_best")


def measured(rules: hz.Rules, samples: int | None, seed: int, number: int) -> tuple[float, float]:
    hand = hz.random_hand(rules=rules, seed=seed, number=number)
    advice = hz.best_partition(hand, rules=rules, samples=samples, seed=3 * number, threads=1)
    samples = advice.samples
    candidates, long_run = find_candidates(hand, rules), Run(3 * number + 1)
    chosen = choose(advice._situation, candidates, TIMES * samples, long_run, [advice.best], IDEAS)
    margin, loss = 1.96 * advice.partitions[0].stderr, 0.0
    if candidates.numbers_of([advice.best]) != [chosen.best]:
        pair = [candidates.partition(chosen.best), advice.best]
        longer, usual = points_at("mixed", pair, 4 * samples, 3 * number + 2)
        loss = longer - usual
    return loss, margin


def race(experiment: Experiment) -> None:
    rows, hands, samples = [], experiment.count(80, 2), experiment.size(None, 16)
    for preset in PRESETS:
        measure = partial(measured, hz.Rules.parse(preset), samples, experiment.seed)
        row = {"rules": preset, "hands": hands}
        for name, values in zip(
            FIGURES, np.transpose(experiment.map(measure, range(hands))), strict=True
        ):
            row |= interval(name, values)
        rows.append(row)
    frame = pd.DataFrame(rows)
    margins = {name: with_margin(frame, name, 2) for name in FIGURES}
    experiment.say("In points a deal:")
    experiment.table("losses", frame, frame[["rules", "hands"]].assign(**margins))


if __name__ == "__main__":
    run(race)
