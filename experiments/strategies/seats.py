"""What is each seat worth?

Four copies of one strategy play independent deals. A place is the turn in the first trick, where
1 leads, and its worth is its points a deal above the even share of 90.
"""

import tempfile

import pandas as pd

import hazari_ai as hz
from experiments.common import PRESETS, Experiment, crossed, draw_series, new_figure, run


def seats(experiment: Experiment) -> None:
    deals = experiment.size(400_000, 200)
    strategies = experiment.size(["greedy", "percentile", "equilibrium"], ["greedy"])
    experiment.say(f"{deals:,} deals for each strategy and preset.")
    figure, axes = new_figure(len(PRESETS), sharey=True)
    for preset, ax in zip(PRESETS, axes, strict=True):
        frame = pd.concat(by_place(each, preset, deals, experiment.seed) for each in strategies)
        experiment.say(f"## {preset}")
        experiment.table(preset, frame, crossed(frame, "strategy", "place", "worth", digits=2))
        draw_series(ax, frame, "place", "worth", "strategy")
        ax.axhline(0, color="grey", ls=":")
        ax.set(title=preset, xlabel="place in the first trick", ylabel="points a deal above 90")
    experiment.plot("seats", figure)


def by_place(strategy: str, rules: str, deals: int, seed: int) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        table = [strategy] * 4
        hz.match(table, rules=rules, deals=deals, rotate=False, seed=seed, out=folder, raw=True)
        rows = pd.read_csv(f"{folder}/deals.csv", usecols=["place", "score"])
    scores = rows.groupby("place").score
    worth, margin = scores.mean() - 90, 1.96 * scores.sem()
    figures = {"worth": worth, "worth_low": worth - margin, "worth_high": worth + margin}
    return pd.DataFrame({"strategy": strategy, **figures}).reset_index()


if __name__ == "__main__":
    run(seats, takes_strategies=True)
