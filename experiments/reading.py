"""Can the reading of the hidden hands be trusted?

Four checks in free order, each on fresh deals of one `equilibrium` among three of the table's kind.
"""

from functools import partial

import numpy as np
import pandas as pd
from by_hand import for_each, interval, strategy
from by_turn import FREE, SAMPLES, Deals
from common import BASELINES, Experiment, run, with_margin

from hazari_ai._api.moves import MOVE_SAMPLES
from hazari_ai._base.statistics import half_width

BLUNDER = 40  # points
BINS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)
FEWEST = 10  # groups in a bin; fewer can all agree by luck, and would show no error


def mended_in(deals: Deals, samples: int, number: int) -> list[bool]:
    return [
        turn.true_gains[turn.view.legal.index(turn.advice(samples).best)]
        > turn.true_gains.max() - BLUNDER
        for turn in deals.turns(number)
        if turn.in_second_small_trick and turn.true_gains.max() >= BLUNDER
    ]


def blunders(experiment: Experiment) -> None:
    deals = Deals("equilibrium", experiment.size(2400, 16), experiment.seed)
    found = for_each(partial(mended_in, deals, experiment.size(MOVE_SAMPLES, 16)), deals.numbers)
    mended = [each for in_deal in found for each in in_deal]
    frame = pd.DataFrame([{"blunders": len(mended)} | interval("share", mended)])
    experiment.say(
        f"## Blunders\n\nOf the network's moves in the second small trick that lose {BLUNDER} "
        "points or more on the true cards, those that `move` mends:"
    )
    experiment.table(
        "blunders", frame, frame[["blunders"]].assign(mended=with_margin(frame, "share"))
    )


def claims_in(deals: Deals, samples: int, early: int, number: int) -> list[dict[str, object]]:
    """Each turn up to deal `early`; after that only those that are quick to read."""
    return [
        {"deal": number, "exact": advice.exact, "chance": chance, "held": group in partition.groups}
        for turn in deals.turns(number)
        if number < early or (turn.in_second_small_trick and turn.view.table)
        for advice in [turn.advice(samples)]
        for partition, holdings in zip(turn.opponents, advice.holdings, strict=True)
        for group, chance in holdings
    ]


def calibration(experiment: Experiment) -> None:
    rows = []
    for table in ("equilibrium", "equilibrium@noise=0.2"):
        deals = Deals(table, 100_000, experiment.seed + 1)
        early, count = (each // len(deals.seats) for each in experiment.size((64, 800), (0, 8)))
        found = for_each(
            partial(claims_in, deals, experiment.size(SAMPLES, 16), early), range(count)
        )
        claims = pd.DataFrame([each for in_deal in found for each in in_deal])
        for (exact, _), own in claims.groupby(
            ["exact", pd.cut(claims.chance, BINS)], observed=True
        ):
            about = {"table": table, "reading": "exact" if exact else "sampled", "groups": len(own)}
            rows.append(about | {"given": own.chance.mean()} | clustered_share(own))
    show_calibration(experiment, pd.DataFrame(rows))


def show_calibration(experiment: Experiment, frame: pd.DataFrame) -> None:
    frame = frame[frame.groups >= experiment.size(FEWEST, 0)]
    shown = frame[["table", "reading", "groups"]].assign(
        given=frame.given.map("{:.0%}".format), held=with_margin(frame, "share", 0)
    )
    experiment.say(
        "## Calibration\n\nGroups by the chance that `holdings` gave them, "
        f"in bins of {FEWEST} groups or more:"
    )
    experiment.table("calibration", frame, shown)


def clustered_share(claims: pd.DataFrame) -> dict[str, float]:
    """Claims from one deal stand or fall together, so each deal is one observation."""
    share, by_deal = claims.held.mean(), claims.groupby("deal").held.agg(["sum", "count"])
    stderr = np.hypot.reduce(by_deal["sum"] - share * by_deal["count"]) / len(claims)
    half = half_width(stderr, len(by_deal))
    return {"share": share, "share_low": max(share - half, 0), "share_high": min(share + half, 1)}


def covered_in(deals: Deals, samples: int, number: int) -> float:
    """For one sampled turn: the share of short runs' intervals that hold a long run's points."""
    turns = [turn for turn in deals.turns(number) if turn.laid < 6]
    turn = turns[number % len(turns)]
    long_run = {move.group: move for move in turn.advice(16 * samples).moves}
    return np.mean(
        [
            abs(move.points - long_run[move.group].points)
            <= half_width(np.hypot(move.stderr, long_run[move.group].stderr), 16)
            for seed in (1, 2)
            for move in turn.advice(samples, seed).moves
        ]
    )


def coverage(experiment: Experiment) -> None:
    deals = Deals("equilibrium", experiment.size(36, 2), experiment.seed + 2)
    samples = experiment.size(2048, 16)
    shares = for_each(partial(covered_in, deals, samples), deals.numbers)
    frame = pd.DataFrame([{"positions": len(shares)} | interval("share", shares)])
    experiment.say(
        f"## Sampled intervals\n\nHow often a move's points from {samples:,} samples agree with "
        "those from sixteen times as many, within the 95% interval of their difference:"
    )
    experiment.table(
        "coverage", frame, frame[["positions"]].assign(agree=with_margin(frame, "share"))
    )


def gain_for_mixed(deals: Deals, samples: int, number: int) -> float:
    mixed = strategy("mixed", FREE)
    return sum(
        turn.gain_by_reading(mixed, samples) for turn in deals.turns(number) if turn.view.seat == 0
    )


def unknown_table(experiment: Experiment) -> None:
    rows = []
    for table in experiment.size((*BASELINES, "rule-of-thumb", "equilibrium"), ("greedy",)):
        deals = Deals(table, experiment.size(48, 2), experiment.seed + 3)
        gains = for_each(
            partial(gain_for_mixed, deals, experiment.size(SAMPLES, 16)), deals.numbers
        )
        rows.append({"table": table, "deals": len(gains)} | interval("gain", gains))
    frame = pd.DataFrame(rows)
    experiment.say(
        "## An unknown table\n\nPoints a deal over the network, by reading for `mixed`. The turns "
        "are summed as in [open_cards](../open_cards/README.md)."
    )
    experiment.table(
        "mixed", frame, frame[["table", "deals"]].assign(gain=with_margin(frame, "gain"))
    )


def reading(experiment: Experiment) -> None:
    for check in (blunders, calibration, coverage, unknown_table):
        check(experiment)


if __name__ == "__main__":
    run(reading)
