"""How fast is a strategy of your own?

Each class is timed in turn with the built-in strategy that it copies, on one core and by the
processor's clock. It sits alone against three `greedy`, and each figure is a median.
"""

from functools import partial

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.benchmarks.stopwatch import processor, side_by_side
from experiments.common import Experiment, run

HAND = "AS AH AD KS QS JS 10S 8H 8C 7H 5D 3D 2C"


class Cubed:
    def value(self, groups: object) -> np.ndarray:
        return groups.percentiles**3


class Thrifty:
    def play_many(self, views: hz.Views, rng: np.random.Generator) -> np.ndarray:
        able, held = views.would_take[:, :3].sum(axis=1), views.legal[:, :3].sum(axis=1)
        return np.where(views.turn == 0, 0, np.where(able > 0, able, held) - 1)


class InOrder:
    def arrange(self, view: hz.View, rng: np.random.Generator) -> tuple:
        return view.hand[:3], view.hand[3:6], view.hand[6:9], view.hand[9:]


class Maximising:
    def arrange(self, view: hz.View, rng: np.random.Generator) -> hz.Partition:
        return hz.maximise(view, lambda groups: (groups.percentiles**3).sum(axis=1))


CASES = {  # the class, the built-in strategy that it copies, and how many deals are timed
    "`value`": (Cubed, "percentile", 100_000),
    "`play_many` in NumPy": (("greedy", Thrifty), "greedy", 200_000),
    "`arrange` that does no work": (InOrder, None, 8192),
    "`arrange` with `hz.maximise`": (Maximising, "percentile", 512),
}


def play(entrant: hz.StrategyLike, deals: int, seed: int) -> list[float]:
    table = [entrant, "greedy", "greedy", "greedy"]
    result = hz.match(table, deals=deals, rotate=False, seed=seed, threads=1)
    return result.to_frame().points_per_deal.tolist()


def measure(experiment: Experiment, method: str) -> dict[str, object]:
    own, copied, deals = CASES[method]
    deals, many = experiment.size((deals, max(deals, 100_000)), (8, 8))
    calls = [partial(play, own, deals, experiment.seed)]
    calls += [partial(play, copied, many, experiment.seed)] if copied else []
    seconds = side_by_side(calls, experiment.count(3, 1))
    row = {"method": method, "deals_a_second": round(deals / seconds[0])}
    if not copied:
        return row
    return row | {
        "copies": f"`{copied}`",
        "times_as_long": round(seconds[0] / deals / (seconds[1] / many), 2),
        "same_points": calls[0]() == play(copied, deals, experiment.seed),
    }


def user_speed(experiment: Experiment) -> None:
    experiment.say(f"On {processor()}.")
    frame = pd.DataFrame([measure(experiment, method) for method in CASES])
    experiment.table("speed", frame, frame.fillna(""))
    options = {"against": ("greedy", Thrifty), "samples": experiment.size(None, 8), "threads": 1}
    advise = partial(hz.best_partition, HAND, seed=experiment.seed, **options)
    (seconds,) = side_by_side([advise], 1)
    experiment.say(f"Advice on one hand against three of that `play_many` takes {seconds:.1f} s.")


if __name__ == "__main__":
    run(user_speed)
