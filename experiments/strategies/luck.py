"""How much of a match is luck?

`equilibrium`, `percentile`, `greedy` and any `--strategy` take turns to hold the same cards against
three `equilibrium`, over runs of eight deals, the length of a match. The variance of a run's total
is split into the part that goes with the strategy and the part that goes with the cards. Then
`equilibrium` plays three `greedy` to different targets.
"""

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.common import (
    PRESETS,
    Experiment,
    draw_series,
    interval,
    new_figure,
    run,
    with_margin,
)

HOLDERS = ("equilibrium", "percentile", "greedy")
RUN_DEALS, BATCHES = 8, 20


def run_totals(experiment: Experiment, preset: str, holder: str) -> np.ndarray:
    """The holder keeps a seat, and the lead moves on with each deal as it does in a match."""
    deals, table = RUN_DEALS * BATCHES * experiment.count(200, 2), [holder, *["equilibrium"] * 3]
    played = hz.match(
        table, rules=preset, deals=deals, rotate=False, raw=True, **experiment.options
    )
    scores = played.to_frame("deals").query("seat == 0").score
    return scores.to_numpy().reshape(-1, RUN_DEALS).sum(axis=1)


def split_variance(experiment: Experiment, preset: str) -> dict[str, object]:
    holders = [*HOLDERS, *experiment.strategies]
    totals = np.array([run_totals(experiment, preset, each) for each in holders])
    batches = totals.reshape(len(holders), BATCHES, -1)
    skill = batches.mean(axis=2).var(axis=0) / batches.var(axis=(0, 2))
    spread = batches[0].std(axis=1, ddof=1)
    return {"rules": preset} | interval("luck_share", 1 - skill) | interval("spread", spread)


def luck(experiment: Experiment) -> None:
    frame = pd.DataFrame(split_variance(experiment, preset) for preset in PRESETS)
    shown = frame[["rules"]].assign(
        luck=with_margin(frame, "luck_share"), spread=with_margin(frame, "spread", 0)
    )
    experiment.say("The cards' share of the variance, and the standard deviation of a run's total:")
    experiment.table("variance", frame, shown)
    rows = []
    for preset in PRESETS:
        for target in experiment.size((100, 500, 1000, 2000, 5000, 20_000), (100, 500)):
            rules, matches = hz.Rules.parse(preset, target=target), experiment.count(4000, 8)
            table = ["equilibrium", "greedy", "greedy", "greedy"]
            played = hz.match(table, rules=rules, matches=matches, **experiment.options)
            own = played.to_frame().iloc[0].filter(like="win_rate")
            rows.append({"rules": preset, "target": target, **own})
    frame, (figure, (ax,)) = pd.DataFrame(rows), new_figure()
    experiment.table(
        "targets", frame, frame[["rules", "target"]].assign(wins=with_margin(frame, "win_rate"))
    )
    draw_series(ax, frame, "target", "win_rate", "rules")
    ax.axhline(0.25, color="grey", lw=0.8)
    ax.set(xlabel="target", ylabel="share of matches won", ylim=(0, 1.02))
    ax.set_title("equilibrium against three greedy")
    experiment.plot("targets", figure)


if __name__ == "__main__":
    run(luck, takes_strategies=True)
