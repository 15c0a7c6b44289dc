"""How long does it take to know a table, and to read its hands?

Warm, in free order, on one core and by the processor's clock. A move is timed once at every real
choice of fresh deals among four `equilibrium`. The rows for profiles and advice are medians.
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

Row = tuple[str, float]


def moves(experiment: Experiment) -> Iterator[Row]:
    deals = Deals("equilibrium", experiment.count(12, 1), experiment.seed)
    views = [turn.view for number in deals.numbers for turn in deals.turns(number)]

    def seconds_for(view: hz.View, against: str) -> float:
        laid = [*(group for trick in view.tricks for group in trick.groups), *view.table]
        start, samples = time.process_time(), experiment.size(None, 16)
        hz.move(view.partition, laid, against=against, samples=samples, threads=1)
        return time.process_time() - start

    for against in ("mixed", "equilibrium"):
        seconds_for(views[0], against)  # This loads the kernels.
        seconds = [seconds_for(view, against) for view in views]
        yield f"`move` against `{against}`: the mean of {len(views)}", np.mean(seconds)
        yield "the slowest of them", max(seconds)


def profiles_and_advice(experiment: Experiment) -> Iterator[Row]:
    table = ["greedy@noise=0.1"] * 4
    record = hz.match(table, matches=1, rotate=False, seed=experiment.seed).record(0)
    hands = [hz.random_hand(seed=experiment.seed, number=at) for at in range(8)]

    def advise(against: hz.StrategyLike) -> None:
        for hand in hands:
            hz.best_partition(hand, against=against, threads=1)

    tables = {"`equilibrium`": "equilibrium", "`mixed`": "mixed", "a profile": hz.profile(record)}
    calls = [
        partial(hz.profile, record, threads=1),
        *(partial(advise, each) for each in tables.values()),
    ]
    fitting, *advising = side_by_side(calls, 3)
    yield f"a profile of a match of {len(record.deals)} deals", fitting
    for name, seconds in zip(tables, np.divide(advising, len(hands)), strict=True):
        yield f"advice on a hand against {name}", seconds


def whole_matches(experiment: Experiment) -> Iterator[Row]:
    options = {"matches": 1, "rotate": False, "seed": experiment.seed, "threads": 1}
    record, start = hz.match(["equilibrium"] * 4, **options).record(0), time.process_time()
    hz.review(record, threads=1)
    yield f"a review of all four players' {len(record.deals)} deals", time.process_time() - start
    start = time.process_time()
    deals = hz.match(["expert", *["equilibrium"] * 3], **options | {"matches": 4}).deals
    yield f"a deal of `expert`: the mean of {deals}", (time.process_time() - start) / deals


def table_speed(experiment: Experiment) -> None:
    parts = experiment.size((moves, profiles_and_advice, whole_matches), (moves,))
    frame = pd.DataFrame([row for part in parts for row in part(experiment)])
    frame.columns = ["work", "seconds"]
    experiment.say(f"On {processor()}.")
    experiment.table("speed", frame, frame.round(2))


if __name__ == "__main__":
    run(table_speed)
