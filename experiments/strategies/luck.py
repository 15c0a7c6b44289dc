"""How much of a match is luck?

`equilibrium`, `percentile` and `greedy` take turns to hold the same cards against three
`equilibrium`, over runs of eight deals, the length of a match. The variance of a run's total is
split into the part that goes with the strategy and the part that goes with the cards. Then
`equilibrium` plays three `greedy` to different targets.
"""

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import self_play, strategy
from experiments.common import (
    PRESETS,
    Experiment,
    draw_series,
    interval,
    new_figure,
    run,
    with_margin,
)
from hazari_ai._engine.playing.playout import play_deals
from hazari_ai._engine.tables import tables_for

HOLDERS = ("equilibrium", "percentile", "greedy")
RUN_DEALS, BATCHES = 8, 20


def run_totals(rules: hz.Rules, holder: str, deals: int, seed: int) -> np.ndarray:
    """The holder's seat moves on with each deal, as the lead does in a match."""
    keys, _, _, groups = self_play(rules, "equilibrium", deals, seed)
    own, scores = self_play(rules, holder, deals, seed)[3], np.empty(deals)
    for seat in range(4):
        rows = slice(seat, None, 4)
        groups[rows, seat] = own[rows, seat]
        names = [holder if at == seat else "equilibrium" for at in range(4)]
        players = tuple(strategy(name, rules).player.record for name in names)
        leaders = np.zeros(len(keys[rows]))
        played = play_deals(tables_for(rules), players, groups[rows], leaders, keys[rows])
        scores[rows] = played.scores[:, seat]
    return scores.reshape(-1, RUN_DEALS).sum(axis=1)


def split_variance(preset: str, deals: int, seed: int) -> dict[str, object]:
    totals = np.array([run_totals(hz.Rules.parse(preset), each, deals, seed) for each in HOLDERS])
    batches = totals.reshape(len(HOLDERS), BATCHES, -1)
    skill = batches.mean(axis=2).var(axis=0) / batches.var(axis=(0, 2))
    spread = batches[0].std(axis=1, ddof=1)
    return {"rules": preset} | interval("luck_share", 1 - skill) | interval("spread", spread)


def luck(experiment: Experiment) -> None:
    deals = RUN_DEALS * BATCHES * experiment.size(200, 2)
    frame = pd.DataFrame(split_variance(preset, deals, experiment.seed) for preset in PRESETS)
    shown = frame[["rules"]].assign(
        luck=with_margin(frame, "luck_share"), spread=with_margin(frame, "spread", 0)
    )
    experiment.say("The cards' share of the variance, and the standard deviation of a run's total:")
    experiment.table("variance", frame, shown)
    rows = []
    for preset in PRESETS:
        for target in experiment.size((100, 500, 1000, 2000, 5000, 20_000), (100, 500)):
            rules, matches = hz.Rules.parse(preset, target=target), experiment.size(4000, 8)
            table = ["equilibrium", "greedy", "greedy", "greedy"]
            played = hz.match(table, rules=rules, matches=matches, seed=experiment.seed)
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
    run(luck)
