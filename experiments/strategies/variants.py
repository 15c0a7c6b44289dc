"""How do the ladder and the best habits move under each variant?

**The ladder.** The same strategies hold a tournament under each preset and variant. A win rate is
for playing alone against three copies of each other one, where an even share is 25%. In a
partnership it is a pair against a pair, and an even share is 50%. None of them declares All-Indi,
so that variant is left out.

**The habits** are those of advice against three `equilibrium`, on the same random hands under each
variant. `keeping` is what a player loses under the variant by keeping the partition that was
advised for the preset, on fresh deals. The preset's own row shows how much of that is only the
chance in the advice. Each hand is one observation.
"""

from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

import hazari_ai as hz
from experiments.common import (
    PRESETS,
    Experiment,
    crossed,
    draw_series,
    interval,
    markdown,
    new_figure,
    run,
    with_margin,
)

STRATEGIES = ("equilibrium", "rule-of-thumb", "percentile", "greedy", "balanced")
# The target of a match cannot change the partition that scores most in a deal.
TARGETS = ("short", "double")
VARIANTS = ("troy-bonus", "top-bonus", "bust", "partnership", "ten-card")
TROYS = ("troy", "quad")
RUN_OR_BETTER = ("run", "colour-run", *TROYS)
HABITS = ("big_is_run_or_better_share", "big_is_troy_share", "breaks_a_troy_share", "made_groups")


def rules_of(preset: str, variant: str) -> str:
    return preset if variant == "none" else f"{preset},{variant}"


def ladders(experiment: Experiment) -> None:
    entrants, matches = [*STRATEGIES, *experiment.strategies], experiment.count(2000, 8)
    variants = ["none", *experiment.size((*TARGETS, *VARIANTS), ["partnership"])]
    figure, axes = new_figure(len(PRESETS), 4.5, sharey=True)
    experiment.say(f"## The ladder\n\nMatches won, from {matches:,} a table.")
    for preset, ax in zip(PRESETS, axes, strict=True):
        play = partial(hz.tournament, entrants, matches=matches, **experiment.options)
        frame = pd.concat(
            play(rules=rules_of(preset, variant)).to_frame().assign(variant=variant)
            for variant in variants
        )
        # One order under both presets, so that each strategy keeps its colour.
        first_seen = frame.strategy.map(dict(zip(STRATEGIES, range(len(STRATEGIES)), strict=True)))
        frame = frame.iloc[np.argsort(first_seen.to_numpy(), kind="stable")].reset_index(drop=True)
        experiment.say(f"### {preset}")
        grid = crossed(frame, "variant", "strategy", "win_rate")
        experiment.table(f"standings_{preset}", frame, grid)
        draw_series(ax, frame, "variant", "win_rate", "strategy", line="")
        ax.tick_params("x", labelrotation=30)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.set(title=preset, ylabel="matches won", ylim=(0, 1))
    axes[0].get_legend().remove()
    experiment.plot("ladder", figure)


def habits_of(partition: hz.Partition) -> list[float]:
    categories = partition.categories
    troys_held = sum(count >= 3 for count in Counter(c.rank for c in partition.hand).values())
    return [
        categories[-1] in RUN_OR_BETTER,
        categories[-1] in TROYS,
        sum(each in TROYS for each in categories) < troys_held,
        sum(each in RUN_OR_BETTER for each in categories),
    ]


def with_hand(
    experiment: Experiment, preset: str, variants: list[str], number: int
) -> list[list[float]]:
    """For each variant: the habits of the best partition, and the loss of keeping the preset's."""
    options = {"against": "equilibrium", "samples": experiment.size(1024, 8), "threads": 1}
    deal = partial(hz.random_hand, seed=experiment.seed, number=number)
    usual = hz.best_partition(deal(), rules=preset, seed=2 * number, top=1, **options).best
    rows = []
    for variant in variants:
        asked = options | {"rules": rules_of(preset, variant), "seed": 2 * number + 1, "top": 1}
        if variant == "ten-card":
            advice, loss = hz.best_partition(deal(rules=asked["rules"]), **asked), np.nan
        else:
            advice = hz.score_partition(str(usual), **asked)
            loss = advice.partitions[0].behind
        rows.append([*habits_of(advice.best), loss])
    return rows


def habits(experiment: Experiment) -> None:
    hands, rows = experiment.count(500, 2), []
    variants = ["none", *experiment.size(VARIANTS, VARIANTS[-2:])]
    for preset in PRESETS:
        measure = partial(with_hand, experiment, preset, variants)
        by_variant = np.transpose(experiment.map(measure, range(hands)), (1, 2, 0))
        for variant, figures in zip(variants, by_variant, strict=True):
            row = {"rules": preset, "variant": variant} | interval("keeping", figures[-1])
            for at, habit in enumerate(HABITS):
                row |= interval(habit, figures[at])
                row |= interval(f"change_in_{habit}", figures[at] - by_variant[0, at])
            rows.append(row)
    frame = pd.DataFrame(rows)

    def shown(rows: pd.DataFrame, prefix: str) -> pd.DataFrame:
        columns = {
            habit.removesuffix("_share"): with_margin(
                rows, prefix + habit, 1 + (habit == HABITS[-1])
            )
            for habit in HABITS
        }
        return rows[["rules", "variant"]].assign(**columns)

    experiment.say(f"## The habits\n\nOn {hands} hands. A made group is a run or better.")
    keeping = with_margin(frame, "keeping", 2).where(frame.keeping.notna(), "")
    experiment.table("habits", frame, shown(frame, "").assign(keeping=keeping))
    experiment.say("The change from the preset, hand by hand:")
    experiment.say(markdown(shown(frame[frame.variant != "none"], "change_in_")))


def variants(experiment: Experiment) -> None:
    ladders(experiment)
    habits(experiment)


if __name__ == "__main__":
    run(variants, takes_strategies=True)
