"""How does the ladder move under each variant?

The same five strategies hold a tournament under each variant of free order. A win rate is for
playing alone against three copies of each other one, where an even share is 25%; in a partnership
it is a pair against a pair, and an even share is 50%. None of the five declares All-Indi, so that
variant can change nothing.
"""

import pandas as pd
from matplotlib.ticker import PercentFormatter

import hazari_ai as hz
from experiments.common import BASELINES, Experiment, crossed, draw_series, new_figure, run

VARIANTS = ["free-order", "short", "double", "troy-bonus", "top-bonus", "bust", "all-indi"]
VARIANTS += ["ten-card", "partnership"]
WITH_OWN_MODEL = ("free-order", "troy-bonus", "top-bonus", "bust", "ten-card", "partnership")


def variants(experiment: Experiment) -> None:
    matches, seed = experiment.size(20_000, 8), experiment.seed
    frame = pd.concat(
        hz.tournament(BASELINES, rules=variant, matches=matches, seed=seed)
        .to_frame()
        .assign(variant=variant)
        for variant in VARIANTS
    )
    experiment.say(f"Win rates, from {matches:,} matches a table:")
    experiment.table("standings", frame, crossed(frame, "variant", "strategy", "win_rate"))
    ranks = frame.pivot(index="variant", columns="strategy", values="rank")
    experiment.say("Ranks, by the paired differences. A shared rank is a cycle.")
    experiment.table("ranks", ranks.loc[VARIANTS, frame.strategy.unique()].reset_index())
    figure, (ax,) = new_figure()
    draw_series(ax, frame, "variant", "win_rate", "strategy", line="")
    ax.tick_params("x", labelrotation=30)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_ylabel("matches won")
    experiment.plot("variants", figure)
    chosen = experiment.size(WITH_OWN_MODEL, WITH_OWN_MODEL[:1])
    matches = experiment.size(2_000, 8)
    learnt = pd.concat(
        learnt_against(other, variant, matches, seed) for variant in chosen for other in BASELINES
    )
    experiment.say(
        f"Win rates of `equilibrium` against each of the five, from {matches:,} matches:"
    )
    experiment.table("equilibrium", learnt, crossed(learnt, "variant", "against", "win_rate"))


def learnt_against(other: str, variant: str, matches: int, seed: int) -> pd.DataFrame:
    is_pairs = hz.Rules.parse(variant).partnership
    table = (
        ["equilibrium+equilibrium", f"{other}+{other}"]
        if is_pairs
        else ["equilibrium", *[other] * 3]
    )
    result = hz.match(table, rules=variant, matches=matches, seed=seed)
    return result.to_frame().head(1).assign(variant=variant, against=other)


if __name__ == "__main__":
    run(variants)
