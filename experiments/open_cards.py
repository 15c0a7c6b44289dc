"""How quickly does a deal become a game of open cards, and what is reading them worth?

One player lays as `equilibrium`'s network does, in free order, and knows the style of the other
three. The plot has the deals that open with the big trick, which are nine in ten. For each hidden
group that is a run or better, it shows the chance that the reading gives to its very cards.

A turn's worth is what another move gains over the network's on the true cards, given that the
second small trick is then read well. So the turns add up, nearly, to the worth of reading them all.
Each deal is one observation.
"""

from functools import partial

import numpy as np
import pandas as pd
from by_hand import for_each, interval
from by_turn import EXPERT_SAMPLES, Deals, Turn
from common import Experiment, draw_series, new_figure, run, with_margin

TABLES = ("equilibrium", "equilibrium@noise=0.2")
STAGES = ("first small trick", "second small trick")
_STRONG = ("run", "colour-run", "troy", "quad")


def known_at(turn: Turn, samples: int) -> float:
    """The mean chance that the reading gives to the strong groups that are really hidden."""
    laid = {*(group for trick in turn.view.tricks for group in trick.groups), *turn.view.table}
    chances = [
        dict(holdings).get(group, 0.0)
        for partition, holdings in zip(
            turn.opponents, turn.advice(turn.table, samples).holdings, strict=True
        )
        for group, category in zip(partition, partition.categories, strict=True)
        if category in _STRONG and group not in laid
    ]
    return np.mean(chances) if chances else np.nan


def known_in(deals: Deals, samples: int, number: int) -> list[dict[str, float]]:
    if not deals.deal(number).tricks[0].groups[0].is_big:
        return []
    return [{"laid": turn.laid, "known": known_at(turn, samples)} for turn in deals.turns(number)]


def worth_in(deals: Deals, samples: int, number: int) -> np.ndarray:
    """[stage, (reading, seeing every card)], for one player."""
    gains = np.zeros((len(STAGES), 2))
    for turn in deals.turns(number):
        gain = turn.gain_by_reading(deals.table, samples)
        gains[int(turn.in_second_small_trick)] += gain, turn.true_gains.max()
    return gains / len(deals.seats)


def open_cards(experiment: Experiment) -> None:
    samples, known, worth = experiment.size(EXPERT_SAMPLES, 16), [], []
    for table in experiment.size(TABLES, TABLES[:1]):
        deals = Deals(table, 100_000, experiment.seed)
        few, many = (count // len(deals.seats) for count in experiment.size((96, 640), (4, 8)))
        turns = [
            row for each in for_each(partial(known_in, deals, samples), range(few)) for row in each
        ]
        for laid, rows in pd.DataFrame(turns, columns=["laid", "known"]).dropna().groupby("laid"):
            known.append(
                {"table": table, "laid": laid, "turns": len(rows)} | interval("share", rows.known)
            )
        gains = np.array(for_each(partial(worth_in, deals, samples), range(few, few + many)))
        for stage, of_stage in (
            *zip(STAGES, gains.swapaxes(0, 1), strict=True),
            ("all", gains.sum(axis=1)),
        ):
            figures = interval("reading", of_stage[:, 0]) | interval(
                "all_cards_seen", of_stage[:, 1]
            )
            worth.append({"table": table, "turns_of": stage, "deals": many} | figures)
    plot(experiment, pd.DataFrame(known))
    frame = pd.DataFrame(worth)
    figures = {name: with_margin(frame, name) for name in ("reading", "all_cards_seen")}
    experiment.say("Points a deal over the network:")
    experiment.table("worth", frame, frame[["table", "turns_of", "deals"]].assign(**figures))


def plot(experiment: Experiment, known: pd.DataFrame) -> None:
    figure, (ax,) = new_figure()
    draw_series(ax, known.sort_values("laid", kind="stable"), "laid", "share", "table")
    ax.legend(title="three of", frameon=False, loc="upper left")
    ax.set(
        xlabel="groups laid (4 to 7: the first small trick; 8 to 11: the second)", ylim=(0, 1.05)
    )
    ax.set_ylabel("chance given to a hidden run or better")
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.set_title("How well the hidden hands are known, with 95% intervals", loc="left")
    experiment.plot("known", figure)
    experiment.table("known", known, show=False)


if __name__ == "__main__":
    run(open_cards)
