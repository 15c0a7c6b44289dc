"""Can the reading of the hidden hands be trusted?

Three checks in free order, on fresh deals of one `equilibrium` among three of the table's kind.
Each deal is one observation.
"""

from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from experiments.advice.deals_seen import STYLES, style_named
from experiments.by_hand import strategy
from experiments.by_turn import EQUILIBRIUM, FREE, Deals
from experiments.common import Experiment, clustered, run, with_margin
from hazari_ai._api.moves import MOVE_SAMPLES
from hazari_ai._base.workers import SERIAL
from hazari_ai._reading.best_move import scored_moves, try_each_move
from hazari_ai._reading.reader import Reader

BLUNDER = 40  # points
SURE = 0.9
LISTED_DEALS = 65_536


def blunders_in(deals: Deals, samples: int, number: int) -> list[tuple[int, bool]]:
    rows = []
    for turn in deals.turns(number):
        if turn.in_second_small_trick and turn.true_gains.max() >= BLUNDER:
            advised = turn.view.legal.index(turn.advice(EQUILIBRIUM, samples).best)
            rows.append((number, turn.true_gains[advised] > turn.true_gains.max() - BLUNDER))
    return rows


def blunders(experiment: Experiment) -> None:
    deals = Deals("equilibrium", experiment.count(2400, 32), experiment.seed)
    work = partial(blunders_in, deals, experiment.size(MOVE_SAMPLES, 16))
    found = chain(*experiment.map(work, deals.numbers))
    rows = pd.DataFrame(found, columns=["deal", "mended"])
    frame = pd.DataFrame([{"blunders": len(rows)} | clustered("share", rows.mended, rows.deal)])
    experiment.say(
        f"## Blunders\n\nOf the network's moves in the second small trick that lose {BLUNDER} "
        "points or more on the true cards, those that `move --against equilibrium` mends:"
    )
    shown = frame[["blunders"]].assign(mended=with_margin(frame, "share"))
    experiment.table("blunders", frame, shown)


def claims_in(deals: Deals, samples: int, number: int) -> list[tuple[int, float, bool]]:
    """The holdings that default `move` gives at the first seat's turn in the second small trick."""
    return [
        (number, chance, group in partition.groups)
        for turn in deals.turns(number)
        if turn.in_second_small_trick and turn.view.seat == 0
        for partition, holdings in zip(
            turn.opponents, turn.advice(strategy("mixed", FREE), samples).holdings, strict=True
        )
        for group, chance in holdings
    ]


def calibration(experiment: Experiment) -> None:
    tables = {"equilibrium": "equilibrium"} | {name: style_named(name, FREE) for name in STYLES}
    count, rows = experiment.count(200, 1), []
    for name, table in tables.items():
        work = partial(
            claims_in, Deals(table, count, experiment.seed + 1), experiment.size(MOVE_SAMPLES, 16)
        )
        claims = pd.DataFrame(
            chain(*experiment.map(work, range(count))),
            columns=["deal", "chance", "held"],
        )
        for low, high in ((0.25, 0.5), (0.5, SURE), (SURE, 1.01)):
            own = claims[claims.chance.between(low, high, inclusive="left")]
            about = {"table": name, "given": f"{low:.0%} to {min(high, 1):.0%}", "groups": len(own)}
            figures = {"mean_given": own.chance.mean(), "held": own.held.sum()}
            rows.append(about | figures | clustered("share", own.held, own.deal))
    frame = pd.DataFrame(rows)
    experiment.say(
        f"## Calibration\n\nGroups by the chance that default `move` gave them in the second small "
        f"trick, on {count} deals a table. The last three styles are [invented]"
        "(../deals_seen/README.md), and are not in the pool of `mixed`."
    )
    shown = frame[["table", "given", "groups", "held"]]
    experiment.table("calibration", frame, shown.assign(share=with_margin(frame, "share", 0)))


def misses_in(deals: Deals, samples: int, number: int) -> list[tuple[int, int, float, bool]]:
    """At the third or the last turn of the first small trick: each move's miss, and if covered."""
    laid = 6 if number % 4 == 0 else 7
    turn = next((turn for turn in deals.turns(number) if turn.laid == laid), None)
    if turn is None or not turn.view.tricks[0].groups[0].is_big:
        return []
    situation, rows = turn.situation(EQUILIBRIUM), []
    listed = try_each_move(
        Reader(turn.view, situation, LISTED_DEALS, SERIAL), situation, LISTED_DEALS, 0
    )
    sampler = Reader(turn.view, situation, samples, SERIAL, may_list=False)
    sampled = try_each_move(sampler, situation, samples, turn.seed)
    for move in scored_moves(turn.view, situation, sampled, best=0):
        miss = move.points - listed.reading.mean(listed.points[turn.view.legal.index(move.group)])
        rows.append((number, laid, miss, abs(miss) <= move.worth.margin))
    return rows


def coverage(experiment: Experiment) -> None:
    deals = Deals("equilibrium", experiment.count(224, 2), experiment.seed + 2)
    samples = experiment.size(2048, 16)
    found = chain(*experiment.map(partial(misses_in, deals, samples), deals.numbers))
    moves = pd.DataFrame(found, columns=["deal", "laid", "miss", "covered"])
    turns = {"third": moves.query("laid == 6"), "last": moves.query("laid == 7"), "both": moves}
    frame = pd.DataFrame(
        {"turn": name, "positions": own.deal.nunique(), "typical_miss": np.abs(own.miss).mean()}
        | clustered("share", own.covered, own.deal)
        | clustered("bias", own.miss, own.deal)
        for name, own in turns.items()
    )
    experiment.say(
        f"## Sampled intervals\n\nIn the first small trick, a move's points from {samples:,} "
        f"samples with drawn sets, beside those from every set and up to {LISTED_DEALS:,} deals:"
    )
    figures = {"covered": with_margin(frame, "share"), "bias": with_margin(frame, "bias", 2)}
    shown = frame[["turn", "positions", "typical_miss"]].round(1).assign(**figures)
    experiment.table("coverage", frame, shown)


def reading(experiment: Experiment) -> None:
    for check in (blunders, calibration, coverage):
        check(experiment)


if __name__ == "__main__":
    run(reading)
