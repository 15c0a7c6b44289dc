"""What does `equilibrium` put where, and when does it break a troy?

Counted over deals among four copies, as they are for a `--strategy` too. One hand of each deal is
used, so that the observations are independent, and the hands take the four places in turn.
"""

from collections import Counter

import pandas as pd
from matplotlib.axes import Axes

import hazari_ai as hz
from experiments.common import (
    PRESETS,
    Experiment,
    crossed,
    interval,
    markdown,
    new_figure,
    run,
    with_margin,
)

GROUPS = ("first", "second", "third", "big")
CATEGORIES = ("quad", "troy", "colour-run", "run", "colour", "two-pair", "pair", "indi")
RANKS = {"2 to 5": range(2, 6), "6 to 9": range(6, 10), "10 to A": range(10, 15)}
TROY_MEASURES = ("broken_share", "in_big_share", "for_colour_run_share")


def watch(experiment: Experiment, strategy: str, preset: str) -> pd.DataFrame:
    """The raw row of one seat in each deal."""
    options = {"deals": experiment.count(100_000, 400), "rotate": False, "raw": True}
    played = hz.match([strategy] * 4, rules=preset, **options, **experiment.options)
    return played.to_frame("deals").query("seat == 0")


def by_category(hands: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {"group": group, "category": category}
        | interval("share", there)
        | interval("win_rate", hands[f"{group}_won"][there] > 0)
        for category in CATEGORIES
        for group in GROUPS
        if (there := hands[f"{group}_category"] == category).mean() > 0.001
    )


def lone_troy(hand: str) -> int:
    """The rank of the hand's troy, or 0 unless it has just one and no quad."""
    (rank, most), (_, next_most) = Counter(card.rank for card in hz.Hand(hand)).most_common(2)
    return rank if most == 3 and next_most < 3 else 0


def troy_breaks(hands: pd.DataFrame) -> pd.DataFrame:
    categories, troys = hands.filter(like="_category"), hands.hand.map(lone_troy)
    broken, colour_run = (
        ~(categories == "troy").any(axis=1),
        (categories == "colour-run").any(axis=1),
    )
    return pd.DataFrame(
        {"troy": name}
        | interval("broken_share", broken[held := troys.isin(ranks)])
        | interval("in_big_share", hands.big_category[held] == "troy")
        | interval("for_colour_run_share", colour_run[held & broken])
        for name, ranks in RANKS.items()
    )


def draw_big_group(ax: Axes, categories: pd.DataFrame, title: str) -> None:
    big = categories[categories.group == "big"][::-1]
    wins = 100 * big.share * big.win_rate
    ax.barh(big.category, wins, color="#0072b2", label="wins")
    ax.barh(big.category, 100 * big.share - wins, left=wins, color="#cccccc", label="loses")
    ax.set(title=title, xlabel="% of hands")
    ax.legend(frameon=False)


def habits(experiment: Experiment) -> None:
    for number, strategy in enumerate(["equilibrium", *experiment.strategies]):
        suffix = f"_{number}" if number else ""
        figure, axes = new_figure(len(PRESETS))
        for preset, ax in zip(PRESETS, axes, strict=True):
            hands = watch(experiment, strategy, preset)
            categories, breaks = by_category(hands), troy_breaks(hands)
            experiment.say(f"## `{strategy}`, {preset}\n\nFrom {len(hands):,} hands.")
            experiment.table(f"categories_{preset}{suffix}", categories, show=False)
            for measure, title in (("share", "is in each group"), ("win_rate", "wins there")):
                grid = crossed(categories, "category", "group", measure)[["category", *GROUPS]]
                experiment.say(f"How often each category {title}:\n\n{markdown(grid)}")
            margins = {measure: with_margin(breaks, measure) for measure in TROY_MEASURES}
            experiment.say("What becomes of a lone troy. The last column is of the broken ones.")
            experiment.table(f"troys_{preset}{suffix}", breaks, breaks[["troy"]].assign(**margins))
            draw_big_group(ax, categories, f"The big group, {preset}")
        experiment.plot(f"big_group{suffix}", figure)


if __name__ == "__main__":
    run(habits, takes_strategies=True)
