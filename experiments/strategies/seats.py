"""What is each seat worth?

Four copies of one strategy play independent deals. A place is the turn in the first trick, where
1 leads, and its worth is its points a deal above the even share of 90.
"""

import pandas as pd

import hazari_ai as hz
from experiments.common import PRESETS, Experiment, crossed, draw_series, interval, new_figure, run


def seats(experiment: Experiment) -> None:
    deals = experiment.count(200_000, 200)
    strategies = experiment.size(["greedy", "percentile", "equilibrium"], ["greedy"])
    strategies += experiment.strategies
    experiment.say(f"{deals:,} deals for each strategy and preset.")
    figure, axes = new_figure(len(PRESETS), sharey=True)
    for preset, ax in zip(PRESETS, axes, strict=True):
        frame = pd.concat(by_place(experiment, each, preset, deals) for each in strategies)
        experiment.say(f"## {preset}")
        experiment.table(preset, frame, crossed(frame, "strategy", "place", "worth", digits=2))
        draw_series(ax, frame, "place", "worth", "strategy")
        ax.axhline(0, color="grey", ls=":")
        ax.set(title=preset, xlabel="place in the first trick", ylabel="points a deal above 90")
    experiment.plot("seats", figure)


def by_place(experiment: Experiment, strategy: str, rules: str, deals: int) -> pd.DataFrame:
    options = {"rules": rules, "deals": deals, "rotate": False, "raw": True}
    rows = hz.match([strategy] * 4, **options, **experiment.options).to_frame("deals")
    return pd.DataFrame(
        {"strategy": strategy, "place": place} | interval("worth", scores - 90)
        for place, scores in rows.groupby("place").score
    )


if __name__ == "__main__":
    run(seats, takes_strategies=True)
