"""What does advice lose by assuming the wrong table?

Each fresh hand gets advice for each kind of table, from 4,096 samples. A loss is against the
partition that was advised for the true table, on other deals. Each hand is one observation. `peaks`
and `balanced/random` are styles that the pool of `mixed`, the default opponent, does not hold.
"""

from functools import partial

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import advised, points_at
from experiments.common import Experiment, crossed, interval, run

TABLES = ("equilibrium", "greedy", "percentile", "balanced", "peaks", "balanced/random")
ASSUMED = ("mixed", "equilibrium")
HANDS = {"free-order": 192, "traditional": 96}


def losses_with_hand(
    experiment: Experiment, tables: list[str], rules: hz.Rules, number: int
) -> list[np.ndarray]:
    """[true table, assumed table]"""
    hand = hz.random_hand(rules=rules, seed=experiment.seed, number=number)
    samples, deals = experiment.size((4096, 1024), (8, 2))
    best = {each: advised(hand, each, rules, samples, 2 * number) for each in {*tables, *ASSUMED}}
    losses = []
    for table in tables:
        partitions = [best[each] for each in (table, *ASSUMED)]
        informed, *others = points_at(table, partitions, deals, 2 * number + 1)
        losses.append(informed - np.array(others))
    return losses


def unknown_table(experiment: Experiment) -> None:
    rows, tables = [], list(dict.fromkeys([*TABLES, *experiment.strategies]))
    for preset, most in HANDS.items():
        hands = experiment.count(most, 2)
        measure = partial(losses_with_hand, experiment, tables, hz.Rules.parse(preset))
        losses = np.array(experiment.map(measure, range(hands)))
        rows += [
            {"rules": preset, "hands": hands, "advice_for": assumed, "table": table}
            | interval("loss", losses[:, at, column])
            for column, assumed in enumerate(ASSUMED)
            for at, table in enumerate(tables)
        ]
    frame = pd.DataFrame(rows)
    named = frame.assign(advice=frame.rules + ", for `" + frame.advice_for + "`")
    experiment.say("Points a deal lost, against three of the column:")
    experiment.table("losses", frame, crossed(named, "advice", "table", "loss"))


if __name__ == "__main__":
    run(unknown_table, takes_strategies=True)
