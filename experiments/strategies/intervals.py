"""Are the arena's intervals honest, and how much does duplicate play save?

Coverage is the share of runs, each with a seed of its own, whose 95% interval for the first player
holds the figure from one far longer run. The saving is how many times more independent deals give
an interval as narrow as duplicate play does, averaged over the runs.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import hazari_ai as hz
from experiments.common import Experiment, run, with_margin

CLOSE = ["greedy/random", "greedy", "greedy", "greedy"]
ONE_SIDED = ["greedy", "random", "random", "greedy/random"]
CASES: list[tuple[list[str], dict[str, Any]]] = [
    (CLOSE, {"matches": 400}),
    (CLOSE, {"matches": 40}),
    (CLOSE, {"matches": 400, "rotate": False}),
    (CLOSE, {"precision": 0.03}),
    (CLOSE, {"deals": 1_000_000, "precision": 2}),
    (ONE_SIDED, {"matches": 40}),
]
MEETINGS = [
    ("free-order", "greedy/strongest-first", "greedy"),
    ("free-order", "percentile", "greedy"),
    ("traditional", "percentile", "greedy"),
    ("traditional", "balanced", "percentile"),
]


def intervals(experiment: Experiment) -> None:
    runs, long_run = experiment.count(400, 2), experiment.count(200_000, 400)
    truth_seed, *seeds = range(experiment.seed * 10**6, experiment.seed * 10**6 + runs + 1)
    truths = {
        tuple(table): first_player(
            table, matches=long_run, seed=truth_seed, threads=experiment.threads
        )
        for table in (CLOSE, ONE_SIDED)
    }
    frame = pd.concat(
        coverage(experiment, table, terms, truths[tuple(table)], seeds) for table, terms in CASES
    )
    shown = frame[["table", "terms", "measure"]].assign(covered=with_margin(frame, "share"))
    experiment.say(f"Coverage in {runs:,} runs each, of a run of {long_run:,} matches:")
    experiment.table("coverage", frame, shown)
    frame = pd.DataFrame(
        saving(*meeting, {unit: size}, seeds[:10])
        for meeting in MEETINGS
        for unit, size in experiment.size({"deals": 4000, "matches": 800}, {"deals": 40}).items()
    )
    experiment.say("How many times fewer deals duplicate play needs:")
    shown = frame.iloc[:, :4].assign(times=with_margin(frame, "times", digits=2))
    experiment.table("saving", frame, shown)


def first_player(table: list[str], threads: int | None = 1, **terms: Any) -> dict[str, Any]:
    player: dict[str, Any] = hz.match(table, threads=threads, **terms).to_dict()["players"][0]
    return player


def coverage(
    experiment: Experiment,
    table: list[str],
    terms: dict[str, Any],
    truth: dict[str, Any],
    seeds: list[int],
) -> pd.DataFrame:
    players, rows = experiment.map(lambda seed: first_player(table, seed=seed, **terms), seeds), []
    about = {"table": " ".join(table), "terms": ", ".join(f"{k}={v}" for k, v in terms.items())}
    for measure in ("win_rate", "points_per_deal"):
        if measure in players[0]:
            ends = [player[f"{measure}_ci"] for player in players]
            test = stats.binomtest(
                sum(low <= truth[measure] <= high for low, high in ends), len(ends)
            )
            low, high = test.proportion_ci()
            share = {"share": test.statistic, "share_low": low, "share_high": high}
            rows.append(about | {"measure": measure, "truth": truth[measure]} | share)
    return pd.DataFrame(rows)


def saving(
    rules: str, strategy: str, against: str, size: dict[str, int], seeds: list[int]
) -> dict[str, Any]:
    measure = "win_rate" if "matches" in size else "points_per_deal"

    def variance(seed: int, rotate: bool) -> float:
        table = [strategy, against, against, against]
        player = first_player(table, rules=rules, seed=seed, rotate=rotate, **size)
        return float(np.ptp(player[f"{measure}_ci"]) ** 2)

    ratios = pd.Series([variance(seed, False) / variance(seed, True) for seed in seeds])
    times, margin = ratios.mean(), stats.t.ppf(0.975, len(ratios) - 1) * ratios.sem()
    about = {"rules": rules, "strategy": strategy, "against": against, "measure": measure}
    return about | {"times": times, "times_low": times - margin, "times_high": times + margin}


if __name__ == "__main__":
    run(intervals)
