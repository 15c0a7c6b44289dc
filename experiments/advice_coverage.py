"""Do the 95% intervals of advice cover the truth 95% of the time?

For each random hand, a long run of `score_all` on a seed of its own stands for the truth. Advice
is then asked for with many other seeds, against three `greedy` and playing `thrifty`, and a figure
is covered if it lies within 1.96 standard errors of the truth. Figures of one hand are not
independent, so the margin of each share comes from the spread between hands.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import pandas as pd
from common import PRESETS, Experiment, crossed, markdown, run
from scipy import stats

import hazari_ai as hz

SAMPLES = 1024
Z95 = 1.96


@dataclass(frozen=True)
class Sizes:
    hands: int
    pieces_of_advice: int  # a hand
    tables: int  # a hand
    long_run: int  # deals


def measure(experiment: Experiment) -> None:
    sizes = experiment.size(Sizes(18, 25, 3, 64 * SAMPLES), Sizes(2, 2, 1, SAMPLES))
    # No two runs share a seed, within an experiment or between two of them.
    seeds = count(1 + experiment.seed * 1_000_000)
    rows = [
        (rules, number, *row)
        for rules in PRESETS
        for number in range(sizes.hands)
        for row in check_hand(hz.random_hand(seed=next(seeds)), rules, sizes, seeds)
    ]
    checks = pd.DataFrame(rows, columns=["rules", "hand", "figure", "covered", "intervals", "bias"])
    by_figure = checks.groupby(["rules", "figure"], sort=False)
    summary = by_figure.apply(summarise, include_groups=False).reset_index()
    experiment.say(
        f"{sizes.hands} hands a preset, each with {sizes.pieces_of_advice} pieces of advice and "
        f"{sizes.tables} tables on {SAMPLES:,} deals. The truth rests on {sizes.long_run:,} deals. "
        "The share of intervals that cover it:"
    )
    experiment.table("coverage", summary, crossed(summary, "figure", "rules", "covered_share"))
    experiment.say(
        "The mean of the figure less the truth, in points. The best of many noisy scores would be "
        "too high if it were reported from the deals that chose it:"
    )
    experiment.say(markdown(crossed(summary, "figure", "rules", "bias", digits=2)))


def check_hand(hand: hz.Hand, rules: str, sizes: Sizes, seeds: Iterator[int]) -> Iterator[tuple]:
    """For each run and kind of figure: its name, the share covered, how many, and the mean miss."""
    options = {"rules": rules, "against": "greedy", "play": "thrifty"}

    def table(samples: int) -> pd.DataFrame:
        scores = hz.score_all(hand, samples=samples, seed=next(seeds), **options)
        return scores.set_index("partition")

    truth = table(sizes.long_run).points
    for _ in range(sizes.pieces_of_advice):
        advice = hz.best_partition(hand, samples=SAMPLES, seed=next(seeds), **options)
        listed = advice.to_frame().set_index("partition")
        true = truth.loc[listed.index]
        misses, behind_misses = listed.points - true, listed.behind - (true.iloc[0] - true)
        yield "points of the best", *judged(misses[:1], listed.stderr[:1])
        yield "points of the runners-up", *judged(misses[1:], listed.stderr[1:])
        yield "behind, of the runners-up", *judged(behind_misses[1:], listed.behind_stderr[1:])
    for _ in range(sizes.tables):
        short = table(SAMPLES)
        misses = short.points - truth.loc[short.index]
        yield "every row of the table", *judged(misses, short.stderr)
        yield "top row of the table", *judged(misses[:1], short.stderr[:1])


def judged(misses: pd.Series, errors: pd.Series) -> tuple[float, int, float]:
    return (misses.abs() <= Z95 * errors).mean(), len(misses), misses.mean()


def summarise(checks: pd.DataFrame) -> pd.Series:
    figures = {"intervals": checks.intervals.sum()}
    for name, column in (("covered_share", "covered"), ("bias", "bias")):
        by_hand = checks.groupby("hand")[column].mean()
        mean, margin = by_hand.mean(), stats.t.ppf(0.975, len(by_hand) - 1) * by_hand.sem()
        figures |= {name: mean, f"{name}_low": mean - margin, f"{name}_high": mean + margin}
    return pd.Series(figures)


if __name__ == "__main__":
    run(measure)
