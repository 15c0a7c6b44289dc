"""How long does it take to know a table, and to read its hands?

Warm and on all cores, in free order. A move is timed once at every turn of fresh deals among four
`equilibrium` at which the reading is exact. The other rows are medians.
"""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.benchmarks.stopwatch import processor, side_by_side
from experiments.by_turn import Deals
from experiments.common import Experiment, run
from hazari_ai._base.running import thread_count

Row = tuple[str, float]


def exact_moves(experiment: Experiment) -> Iterator[Row]:
    deals, seconds = Deals("equilibrium", experiment.size(40, 1), experiment.seed), []
    for turn in (turn for number in deals.numbers for turn in deals.turns(number)):
        if turn.laid < 6:
            continue
        laid = [*(group for trick in turn.view.tricks for group in trick.groups), *turn.view.table]
        start = time.perf_counter()
        if hz.move(turn.view.partition, laid, samples=1).exact:
            seconds.append((turn.in_second_small_trick, time.perf_counter() - start))
    timed = pd.DataFrame(seconds[1:], columns=["is_late", "seconds"])  # the first loads kernels
    for turns, own in (
        ("at any turn", timed),
        ("in the second small trick", timed.query("is_late")),
    ):
        yield f"an exact `move` {turns}: the mean of {len(own)}", own.seconds.mean()
        yield "the slowest of them", own.seconds.max()


def profiles_and_advice(experiment: Experiment) -> Iterator[Row]:
    table = ["greedy@noise=0.1"] * 4
    record = hz.match(table, matches=1, rotate=False, seed=experiment.seed).record(0)
    hands = [hz.random_hand(seed=experiment.seed, number=at) for at in range(8)]

    def advise(against: hz.StrategyLike) -> None:
        for hand in hands:
            hz.best_partition(hand, against=against)

    tables = {"`equilibrium`": "equilibrium", "`mixed`": "mixed", "a profile": hz.profile(record)}
    calls = [partial(hz.profile, record), *(partial(advise, each) for each in tables.values())]
    fitting, *advising = side_by_side(calls, 3)
    yield f"a profile of a match of {len(record.deals)} deals", fitting
    for name, seconds in zip(tables, np.divide(advising, len(hands)), strict=True):
        yield f"advice on a hand against {name}", seconds


def review(experiment: Experiment) -> Iterator[Row]:
    played = hz.match(["equilibrium"] * 4, matches=1, rotate=False, seed=experiment.seed)
    record, start = played.record(0), time.perf_counter()
    hz.review(record)
    yield f"a review of all four players' {len(record.deals)} deals", time.perf_counter() - start


def table_speed(experiment: Experiment) -> None:
    parts = experiment.size((exact_moves, profiles_and_advice, review), (exact_moves,))
    frame = pd.DataFrame([row for part in parts for row in part(experiment)])
    frame.columns = ["work", "seconds"]
    experiment.say(f"On {thread_count(None)} cores of {processor()}.")
    experiment.table("speed", frame, frame.round(2))


if __name__ == "__main__":
    run(table_speed)
