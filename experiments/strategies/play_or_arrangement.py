"""Which is worth more, the play or the arrangement?

Each arranger with each player meets three `equilibrium` on the same cards. Only free order is
measured, since in descending order there is nothing to choose in the play. A `--strategy` is one
more arranger.
"""

from itertools import product

import pandas as pd

import hazari_ai as hz
from experiments.common import Experiment, crossed, draw_series, new_figure, run, with_margin

BEST = "equilibrium"
ARRANGERS = ("random", "greedy", "percentile", BEST)
PLAYERS = ("random", "strongest-first", "thrifty", BEST)


def play_or_arrangement(experiment: Experiment) -> None:
    deals, rows = experiment.count(100_000, 40), []
    for arranger, player in product([*ARRANGERS, *experiment.strategies], PLAYERS):
        table = [(arranger, player), BEST, BEST, BEST]
        first = hz.match(table, deals=deals, **experiment.options).to_frame().iloc[0]
        rows.append({"arranger": arranger, "player": player, **first.filter(like="points")})
    frame = pd.DataFrame(rows)
    experiment.say(f"Points a deal, from {deals:,} deals each. An even share is 90.")
    experiment.table("points", frame, crossed(frame, "arranger", "player", "points_per_deal"))
    figure, (ax,) = new_figure()
    draw_series(ax, frame, "arranger", "points_per_deal", "player", line="")
    ax.axhline(90, color="grey", ls=":")
    ax.set(xlabel="arranger", ylabel=f"points a deal against three {BEST}")
    experiment.plot("points", figure)
    against_greedy(experiment)


def against_greedy(experiment: Experiment) -> None:
    """How much of the margin over `greedy` is owed to its poor play."""
    matches, rows = experiment.count(8000, 4), []
    for player in ("thrifty", BEST):
        table = [BEST, *[f"greedy/{player}"] * 3]
        first = hz.match(table, matches=matches, **experiment.options).to_frame().iloc[0]
        rows.append({"greedy_plays_as": player, **first.filter(like="win_rate")})
    frame = pd.DataFrame(rows)
    experiment.say(
        f"What `{BEST}` wins against three who arrange as `greedy`, of {matches:,} matches:"
    )
    shown = frame[["greedy_plays_as"]].assign(matches_won=with_margin(frame, "win_rate"))
    experiment.table("against_greedy", frame, shown)


if __name__ == "__main__":
    run(play_or_arrangement, takes_strategies=True)
