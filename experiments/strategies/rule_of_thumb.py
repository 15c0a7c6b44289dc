"""What does a rule of thumb give up?

The rule scores each group in small whole numbers, rounded from what `equilibrium` learnt, and takes
the partition with the highest total. It plays alone against three `equilibrium`, on duplicate
deals. `gives up` is 90 less its points a deal.
"""

import pandas as pd

import hazari_ai as hz
from experiments.common import PRESETS, Experiment, run, with_margin


def rule_of_thumb(experiment: Experiment) -> None:
    deals, rows = experiment.count(200_000, 8), []
    other_players = ["rule-of-thumb/thrifty", "rule-of-thumb/equilibrium"]
    for preset in PRESETS:
        ours = ["rule-of-thumb", *(other_players if preset == "free-order" else []), "greedy"]
        for strategy in [*ours, *experiment.strategies]:
            table = [strategy, *["equilibrium"] * 3]
            own = (
                hz.match(table, rules=preset, deals=deals, **experiment.options).to_frame().iloc[0]
            )
            rows.append(
                {
                    "rules": preset,
                    "strategy": strategy,
                    "deals": deals,
                    "loss": 90 - own.points_per_deal,
                    "loss_low": 90 - own.points_per_deal_high,
                    "loss_high": 90 - own.points_per_deal_low,
                }
            )
    frame = pd.DataFrame(rows)
    shown = frame[["rules", "strategy", "deals"]].assign(gives_up=with_margin(frame, "loss"))
    experiment.table("losses", frame, shown)


if __name__ == "__main__":
    run(rule_of_thumb, takes_strategies=True)
