"""What does a rule of thumb give up?

The rule scores each group in small whole numbers, rounded from what `equilibrium` learnt, and takes
the partition with the highest total. It plays alone against three `equilibrium`, on duplicate
deals. `gives up` is 90 less its points a deal.
"""

import pandas as pd

import hazari_ai as hz
from experiments.common import PRESETS, Experiment, run, with_margin


def rule_of_thumb(experiment: Experiment) -> None:
    rows = []
    for preset in PRESETS:
        players = ("rule-of-thumb", "thrifty", "equilibrium")
        for player in players if preset == "free-order" else players[:1]:
            table, deals = (
                [f"rule-of-thumb/{player}", *["equilibrium"] * 3],
                experiment.size(200_000, 8),
            )
            played = hz.match(table, rules=preset, deals=deals, seed=experiment.seed)
            points = played.to_frame().iloc[0]
            loss = 90 - points[["points_per_deal", "points_per_deal_high", "points_per_deal_low"]]
            figures = dict(zip(("loss", "loss_low", "loss_high"), loss, strict=True))
            rows.append({"rules": preset, "plays_by": player, "deals": deals} | figures)
    frame = pd.DataFrame(rows)
    shown = frame[["rules", "plays_by", "deals"]].assign(gives_up=with_margin(frame, "loss"))
    experiment.table("losses", frame, shown)


if __name__ == "__main__":
    run(rule_of_thumb)
