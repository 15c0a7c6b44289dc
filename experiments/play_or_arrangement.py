"""Which is worth more, the play or the arrangement?

Each arranger with each player meets three `equilibrium` on the same cards. Only free order is
measured, since in descending order there is nothing to choose in the play.
"""

from itertools import product

import pandas as pd
from common import Experiment, crossed, draw_series, new_figure, run, with_margin

import hazari_ai as hz

BEST = "equilibrium"
ARRANGERS = ("random", "greedy", "percentile", BEST)
PLAYERS = ("random", "strongest-first", "thrifty", BEST)


def play_or_arrangement(experiment: Experiment) -> None:
    deals, rows = experiment.size(120_000, 40), []
    for arranger, player in product(ARRANGERS, PLAYERS):
        table = [f"{arranger}/{player}", BEST, BEST, BEST]
        first = hz.match(table, deals=deals, seed=experiment.seed).to_frame().iloc[0]
        rows.append({"arranger": arranger, "player": player, **first.filter(like="points")})
    frame = pd.DataFrame(rows)
    experiment.say(f"Points a deal, from {deals:,} deals each:")
    experiment.table("points", frame, crossed(frame, "arranger", "player", "points_per_deal"))
    # Four copies of one strategy share the points evenly, so 90 needs no measuring.
    points = frame.filter(like="points")
    losses = with_margin(90 - points.set_axis(["loss", "loss_high", "loss_low"], axis=1), "loss")
    loss = dict(zip(product(ARRANGERS, PLAYERS), losses, strict=True))
    experiment.say(
        f"Arranging at random loses {loss['random', BEST]} points a deal, and playing at random "
        f"loses {loss[BEST, 'random']}. Arranging as `greedy` loses {loss['greedy', BEST]}, and "
        f"playing as `thrifty` loses {loss[BEST, 'thrifty']}."
    )
    figure, (ax,) = new_figure()
    draw_series(ax, frame, "arranger", "points_per_deal", "player")
    ax.axhline(90, color="grey", ls=":")
    ax.set(xlabel="arranger", ylabel=f"points a deal against three {BEST}")
    experiment.plot("points", figure)


if __name__ == "__main__":
    run(play_or_arrangement)
