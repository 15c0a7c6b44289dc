"""How do the strategies rank under each preset?

A tournament: each strategy plays alone against three copies of each other one, and at mixed
tables, all on the same cards. An even share is 25% of matches and 90 points a deal.
"""

import pandas as pd
from common import BASELINES, PRESETS, Experiment, crossed, new_figure, run, with_margin

import hazari_ai as hz


def ladder(experiment: Experiment) -> None:
    matches, strategies = experiment.size(40_000, 20), [*BASELINES, "equilibrium"]
    results = [
        hz.tournament(strategies, rules=preset, matches=matches, seed=experiment.seed)
        for preset in PRESETS
    ]
    for kind, height in (("win_rates", 4.6), ("cross_table", 5)):
        figure, axes = new_figure(len(PRESETS), height)
        for result, ax in zip(results, axes, strict=True):
            result.plot(ax, kind)
        experiment.plot(kind, figure)
    for preset, result in zip(PRESETS, results, strict=True):
        cycles = "; ".join(", ".join(cycle) for cycle in result.cycles) or "none"
        experiment.say(f"## {preset}\n\n{matches:,} matches a table. Cycles: {cycles}.")
        standings, cross = result.to_frame(), result.to_frame("cross_table")
        experiment.table(f"standings_{preset}", standings, in_short(standings))
        experiment.say("Points a deal of the row against three of the column:")
        grid = crossed(cross, "strategy", "against", "points_per_deal")
        experiment.table(f"cross_table_{preset}", cross, grid[["strategy", *standings.strategy]])
        experiment.table(f"differences_{preset}", result.to_frame("differences"), show=False)


def in_short(standings: pd.DataFrame) -> pd.DataFrame:
    measures = ("win_rate", "points_per_deal", "mixed_win_rate", "mixed_points_per_deal")
    figures = {measure: with_margin(standings, measure) for measure in measures}
    return standings[["rank", "strategy"]].assign(**figures)


if __name__ == "__main__":
    run(ladder)
