"""Do the 95% intervals of advice cover the truth 95% of the time?

For each random hand, a long run of `score_all` on a seed of its own stands for the truth. Advice
is then asked for with many other seeds, against three `greedy` and playing `thrifty`, and a figure
is covered if it lies within 1.96 standard errors of the truth. With the default players, which cost
more, the truth is a mean over half as many deals, and the test of points allows for its
error. Figures of one hand are not independent, so the margin of each share comes from the spread
between hands.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
import pandas as pd
from scipy import stats

import hazari_ai as hz
from experiments.common import PRESETS, Experiment, crossed, markdown, run
from hazari_ai._advice.measuring import measure as measure_on
from hazari_ai._base.running import running

SAMPLES = 1024
Z95 = 1.96


@dataclass(frozen=True)
class Sizes:
    pieces_of_advice: int  # a hand
    tables: int  # a hand
    long_run: int  # deals
    pieces_by_default: int  # a hand, with the default players


def measure(experiment: Experiment) -> None:
    sizes = experiment.size(Sizes(20, 2, 64 * SAMPLES, 8), Sizes(2, 1, SAMPLES, 1))
    hands = experiment.count(16, 2)

    def check(number: int) -> list[tuple]:
        # No two runs share a seed, within an experiment or between two of them.
        seeds = count(1_000_000 * experiment.seed + 1000 * number)
        rows = []
        for rules in PRESETS:
            hand = hz.random_hand(seed=next(seeds))
            for check_with in (check_hand, check_default_players):
                rows += [(rules, number, *row) for row in check_with(hand, rules, sizes, seeds)]
        return rows

    rows = chain(*experiment.map(check, range(hands)))
    checks = pd.DataFrame(rows, columns=["rules", "hand", "figure", "covered", "intervals", "bias"])
    by_figure = checks.groupby(["rules", "figure"], sort=False)
    summary = by_figure.apply(summarise, include_groups=False).reset_index()
    experiment.say(
        f"{hands} hands a preset, each with {sizes.pieces_of_advice} pieces of advice and "
        f"{sizes.tables} tables, and {sizes.pieces_by_default} pieces with the default players, "
        f"all on {SAMPLES:,} deals. The truth rests on {sizes.long_run:,} deals. "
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
    options = {"rules": rules, "against": "greedy", "play": "thrifty", "threads": 1}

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


def check_default_players(
    hand: hz.Hand, rules: str, sizes: Sizes, seeds: Iterator[int]
) -> Iterator[tuple]:
    """The same for advice with the default players."""
    advices = [
        hz.best_partition(hand, rules=rules, samples=SAMPLES, seed=next(seeds), threads=1)
        for _ in range(sizes.pieces_by_default)
    ]
    partitions = list(dict.fromkeys(each.partition for one in advices for each in one.partitions))
    with running(next(seeds), 1) as work:
        situation, deals = advices[0]._situation, sizes.long_run // 2
        long_run = measure_on(situation, partitions, advices[0].best, deals, work)
    truth = pd.DataFrame([each.to_dict() for each in long_run], list(map(str, partitions)))
    for advice in advices:
        listed = advice.to_frame().set_index("partition")
        true = truth.loc[listed.index]
        misses, errors = listed.points - true.points, np.hypot(listed.stderr, true.stderr)
        yield "points of the best, default players", *judged(misses[:1], errors[:1])
        yield "points of the runners-up, default players", *judged(misses[1:], errors[1:])
        misses = listed.behind - (true.points.iloc[0] - true.points)
        errors = listed.behind_stderr
        yield "behind, of the runners-up, default players", *judged(misses[1:], errors[1:])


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
