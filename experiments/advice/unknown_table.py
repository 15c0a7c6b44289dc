"""What does advice lose by assuming the wrong table?

Each fresh hand is arranged for each kind of table, from as many deals as default advice chooses on.
A loss is against the partition that was made for the true table, on other deals. Each hand is one
observation. The last two tables are of styles that the pool of `mixed` does not hold.
"""

from functools import partial

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import advised, points_at, strategy
from experiments.common import PRESETS, Experiment, crossed, interval, run

TABLES = ("equilibrium", "greedy", "percentile", "balanced", "peaks", "balanced/random")
ASSUMED = ("equilibrium", "mixed")


def losses_with_hand(rules: hz.Rules, deals: int, seed: int, number: int) -> list[np.ndarray]:
    """[true table, assumed table]"""
    hand = hz.random_hand(rules=rules, seed=seed, number=number)
    tables = {name: strategy(name, rules) for name in (*TABLES, *ASSUMED)}
    best = {
        name: advised(hand, table, rules, deals, 2 * number + 1) for name, table in tables.items()
    }
    points = [
        points_at(tables[name], [best[each] for each in (name, *ASSUMED)], deals // 4, 2 * number)
        for name in TABLES
    ]
    return [each[0] - each[1:] for each in points]


def unknown_table(experiment: Experiment) -> None:
    rows = []
    for preset, hands in zip(PRESETS, (192, 48), strict=True):
        hands = experiment.count(hands, 2)
        measure = partial(
            losses_with_hand, hz.Rules.parse(preset), experiment.size(4096, 8), experiment.seed
        )
        losses = np.array(experiment.map(measure, range(hands)))
        rows += [
            {"rules": preset, "hands": hands, "advice_for": assumed, "table": table}
            | interval("loss", losses[:, at, column])
            for column, assumed in enumerate(ASSUMED)
            for at, table in enumerate(TABLES)
        ]
    frame = pd.DataFrame(rows)
    frame["advice"] = frame.rules + ", for `" + frame.advice_for + "`"
    experiment.say("Points a deal lost, against three of the column:")
    shown = crossed(frame, "advice", "table", "loss")
    experiment.table("losses", frame.drop(columns="advice"), shown)


if __name__ == "__main__":
    run(unknown_table)
