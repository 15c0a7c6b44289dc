"""How do the strategies rank under each preset?

A tournament: each strategy plays alone against three copies of each other one, and at mixed
tables, all on the same cards. An even share is 25% of matches and 90 points a deal.

A pooled win rate rises with every weak entrant. The Nash average does not: it is a strategy's
difference in win rate, in duels with the mix of entrants that none of them beats.
"""

import re

import pandas as pd

import hazari_ai as hz
from experiments.common import (
    BASELINES,
    PRESETS,
    Experiment,
    crossed,
    markdown,
    new_figure,
    run,
    with_margin,
)

STRATEGIES = (*BASELINES, "rule-of-thumb", "equilibrium")


def ladder(experiment: Experiment) -> None:
    matches = experiment.count(20_000, 20)
    entrants = [*STRATEGIES, *experiment.strategies]
    results = [
        hz.tournament(entrants, rules=preset, matches=matches, **experiment.options)
        for preset in PRESETS
    ]
    for kind, height in (("win_rates", 4.6), ("cross_table", 5.4), ("nash", 4)):
        figure, axes = new_figure(len(PRESETS), height)
        for result, ax in zip(results, axes, strict=True):
            result.plot(ax, kind)
        experiment.plot(kind, figure)
    for preset, result in zip(PRESETS, results, strict=True):
        cycles = "; ".join(", ".join(cycle) for cycle in result.cycles) or "none"
        experiment.say(f"## {preset}\n\n{matches:,} matches a table. Cycles: {cycles}.")
        standings, cross = result.to_frame(), result.to_frame("cross_table")
        experiment.say(markdown(by_nash_average(standings)))
        experiment.say("Pooled over all the duels, and at mixed tables:")
        experiment.table(f"standings_{preset}", standings, in_short(standings))
        experiment.say("Points a deal of the row against three of the column:")
        grid = crossed(cross, "strategy", "against", "points_per_deal")
        experiment.table(f"cross_table_{preset}", cross, grid[["strategy", *standings.strategy]])
        experiment.table(f"differences_{preset}", result.to_frame("differences"), show=False)
        experiment.table(f"payoffs_{preset}", result.to_frame("payoffs"), show=False)


def by_nash_average(standings: pd.DataFrame) -> pd.DataFrame:
    # `with_margin` shows a measure in percent if its name ends in "share".
    shares = standings.rename(columns=lambda name: re.sub("(average|weight)", r"\1_share", name))
    figures = {n: with_margin(shares, f"{n}_share") for n in ("nash_average", "nash_weight")}
    table = standings[["nash_rank", "strategy"]].assign(**figures)
    return table.sort_values("nash_rank", kind="stable")


def in_short(standings: pd.DataFrame) -> pd.DataFrame:
    measures = ("win_rate", "points_per_deal", "mixed_win_rate", "mixed_points_per_deal")
    figures = {measure: with_margin(standings, measure) for measure in measures}
    return standings[["rank", "strategy"]].assign(**figures)


if __name__ == "__main__":
    run(ladder, takes_strategies=True)
