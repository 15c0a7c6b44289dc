"""What does `equilibrium` put where, and when does it break a troy?

Counted over deals among four copies. One hand of each deal is used, so that the observations are
independent, and the hands take the four places in turn.
"""

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import self_play, strategy
from experiments.common import PRESETS, Experiment, crossed, interval, new_figure, run, with_margin
from hazari_ai._engine.packing import STRENGTH_SHIFT
from hazari_ai._engine.playing.playout import play_deals
from hazari_ai._engine.tables import tables_for
from hazari_ai._game.ranking import CATEGORIES

GROUPS = ("first", "second", "third", "big")
TROY = CATEGORIES.index("troy")


def watch(preset: str, deals: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For a hand of each deal: its cards, its groups' kinds, and whether each took its trick."""
    rules = hz.Rules.parse(preset)
    tables, players = tables_for(rules), (strategy("equilibrium", rules).player.record,) * 4
    keys, hands, _, groups = self_play(rules, "equilibrium", deals, seed)
    gains = play_deals(tables, players, groups, np.zeros(deals), keys).gains
    own = np.arange(deals), np.arange(deals) % 4
    strengths = groups[own] >> STRENGTH_SHIFT
    kinds = np.column_stack(
        [tables["small_kind"][strengths[:, :3]], tables["big_kind"][strengths[:, 3]]]
    )
    return hands[own], kinds, gains[own] > 0


def placings(preset: str, kinds: np.ndarray, won: np.ndarray) -> list[dict[str, object]]:
    return [
        {"rules": preset, "group": group, "category": CATEGORIES[kind]}
        | interval("share", there := kinds[:, slot] == kind)
        | interval("win_rate", won[there, slot])
        for kind in reversed(range(len(CATEGORIES)))
        for slot, group in enumerate(GROUPS)
        if (kinds[:, slot] == kind).mean() > 0.001
    ]


def troy_breaks(preset: str, hands: np.ndarray, kinds: np.ndarray) -> list[dict[str, object]]:
    """Of hands with just one troy and no quad."""
    counts = (hands[:, :, None] // 4 == np.arange(13)).sum(axis=1)
    one_troy = ((counts >= 3).sum(axis=1) == 1) & (counts.max(axis=1) == 3)
    broken, rank = ~(kinds >= TROY).any(axis=1), 14 - counts.argmax(axis=1)
    bands = {"2 to 5": (2, 5), "6 to 9": (6, 9), "10 to A": (10, 14)}
    return [
        {"rules": preset, "troy": band}
        | interval("broken_share", broken[held := one_troy & (low <= rank) & (rank <= high)])
        | interval("in_big_share", kinds[held, 3] >= TROY)
        | interval("for_colour_run_share", (kinds[held & broken] == TROY - 1).any(axis=1))
        for band, (low, high) in bands.items()
    ]


def habits(experiment: Experiment) -> None:
    placed, breaks = [], []
    for preset in PRESETS:
        hands, kinds, won = watch(preset, experiment.size(100_000, 400), experiment.seed)
        placed += placings(preset, kinds, won)
        breaks += troy_breaks(preset, hands, kinds)
    frame, broken = pd.DataFrame(placed), pd.DataFrame(breaks)
    figure, axes = new_figure(len(PRESETS))
    for (preset, rows), ax in zip(frame.groupby("rules"), axes, strict=True):
        for measure, title in (("share", "how often"), ("win_rate", "and how often it wins there")):
            experiment.say(f"{preset}: each category in each group, {title}:")
            grid = crossed(rows, "category", "group", measure)[["category", *GROUPS]]
            experiment.table(f"{measure}_{preset}", grid)
        big = rows[rows.group == "big"][::-1]
        ax.barh(big.category, 100 * big.share * big.win_rate, color="#0072b2", label="wins")
        lost = {"left": 100 * big.share * big.win_rate, "color": "#cccccc", "label": "loses"}
        ax.barh(big.category, 100 * big.share * (1 - big.win_rate), **lost)
        ax.set(title=f"The big group, {preset}", xlabel="% of hands")
        ax.legend(frameon=False)
    experiment.plot("big_group", figure)
    measures = ("broken_share", "in_big_share", "for_colour_run_share")
    shown = broken[["rules", "troy"]].assign(**{at: with_margin(broken, at) for at in measures})
    experiment.say("A lone troy: broken, put in the big group, and if broken, for a colour run:")
    experiment.table("troys", broken, shown)


if __name__ == "__main__":
    run(habits)
