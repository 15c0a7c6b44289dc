"""How fast is it?

Each row is a median, measured in turn with its baseline in the same run. Calls run on one core and
are timed by the processor's clock. Whole processes and the scaling are timed by the wall's.
Advice is the mean over eight random hands. Machines are noisy: trust ratios more than times.
"""

import hashlib
import platform
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.benchmarks.stopwatch import (
    plain_greedy,
    plain_playout,
    processor,
    side_by_side,
    whole_process,
)
from experiments.by_hand import self_play, strategy
from experiments.common import PRESETS, Experiment, run
from hazari_ai._api.learning import DEFAULT_STEPS
from hazari_ai._base.running import on_threads, thread_count
from hazari_ai._base.workers import SERIAL
from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.candidates import find_candidates
from hazari_ai._engine.jit import stack_records
from hazari_ai._engine.playing import comparing, playout
from hazari_ai._engine.tables import tables_for
from hazari_ai._learning.learner import Learner
from hazari_ai._learning.training import Schedule, take_step

HAND = "AS AH AD KS QS JS 10S 8H 8C 7H 5D 3D 2C"
FREE = hz.Rules.parse("free-order")
PLAIN = "plain rules"
GREEDY = {"against": "greedy", "play": "thrifty"}

Row = tuple[str, float, str, float, str]  # work, figure, unit, baseline, what that is
NONE = (np.nan, "")


class Vectorised:
    def arrange(self, view: hz.View, rng: np.random.Generator) -> hz.Partition:
        return hz.maximise(view, lambda groups: (groups.percentiles**3).sum(axis=1))


class Bench:
    def __init__(self, experiment: Experiment) -> None:
        self.size, self.seed = experiment.size, experiment.seed
        self.rounds = experiment.count(5, 1)
        self.hands = [hz.random_hand(seed=self.seed, number=at) for at in range(self.size(8, 1))]
        self.timed = partial(side_by_side, rounds=self.rounds)
        table = self_play(FREE, "greedy", 1, self.seed)[1][0].tolist()
        self.table = [hz.Hand(hand) for hand in table]

    def playouts(self) -> Iterator[Row]:
        keys, _, _, groups = self_play(FREE, "greedy", self.size(256, 4), self.seed)
        own, leaders = find_candidates(self.hands[0], FREE).groups[:2048], np.arange(len(keys)) % 4
        partitions, tables = [plain_greedy(hand, FREE) for hand in self.table], tables_for(FREE)
        dealt = playout.Dealt(groups, np.zeros((len(keys), 4), np.int64), leaders, keys)
        general = (
            partial(playout.play_candidates, tables, players, own[::32].copy(), dealt)
            for name in ("greedy", "equilibrium")
            for players in [stack_records([strategy(name, FREE).player.record])]
        )
        plain, simple, thrifty, learnt = self.timed(
            [
                lambda: [plain_playout(partitions, FREE) for _ in range(100)],
                lambda: comparing.play_candidates(tables, 0b1111, own, groups, leaders),
                *general,
            ]
        )
        each, baseline = 1e9 / (len(own) * len(keys)), (plain * 1e7, PLAIN)
        yield "playout, `thrifty` players", simple * each, "ns", *baseline
        yield "the same in the general kernel", thrifty * each * 32, "ns", *baseline
        yield "playout, `equilibrium` players", learnt * each * 32, "ns", *NONE

    def arranging(self) -> Iterator[Row]:
        for preset in PRESETS:
            rules = hz.Rules.parse(preset)
            keys, hands, _, _ = self_play(rules, "greedy", self.size(8192, 4), self.seed)
            batch = (hands[:, 0].copy(), np.arange(len(keys)) % 4, keys)
            compiled = (
                partial(
                    arrange_hands, tables_for(rules), strategy(name, rules).arranger.record, *batch
                )
                for name in ("greedy", "equilibrium")
            )
            plain = partial(plain_greedy, self.hands[0], rules)
            listing = partial(Vectorised().arrange, hz.View(rules, self.hands[0]), None)
            greedy, learnt, plain, listing = 1e6 * np.array(self.timed([*compiled, plain, listing]))
            yield f"arranging, `greedy`, {preset}", greedy / len(keys), "µs", plain, PLAIN
            work = f"arranging, `equilibrium`, {preset}"
            yield work, learnt / len(keys), "µs", listing, "scoring every partition in NumPy"

    def deals(self) -> Iterator[Row]:
        count, few = self.size(200_000, 8), self.size(2000, 8)
        compiled, plain = self.timed(
            [
                partial(hz.match, ["greedy"] * 4, deals=count, rotate=False, threads=1),
                lambda: plain_playout([plain_greedy(hand, FREE) for hand in self.table], FREE),
            ]
        )
        work = "full deals of four `greedy`"
        yield work, count / compiled, "a second", 1 / plain, PLAIN
        table = [Vectorised, "greedy", "greedy", "greedy"]
        (seconds,) = side_by_side([partial(hz.match, table, deals=few, threads=1)], 1)
        work = "deals with a user's vectorised arranger"
        yield work, 60 * few / seconds, "a minute", *NONE

    def every_partition(self) -> Iterator[Row]:
        for preset in PRESETS:
            table = partial(self._for_hands, hz.score_all, rules=preset)
            (seconds,) = self.timed([partial(table, samples=self.size(4096, 8), **GREEDY)])
            work = f"`score_all` on 4,096 deals against `greedy`, playing `thrifty`, {preset}"
            yield work, seconds / len(self.hands), "s", *NONE
            (seconds,) = side_by_side([partial(table, samples=self.size(None, 4))], 1)
            yield f"`score_all` by default, {preset}", seconds / len(self.hands), "s", *NONE

    def _for_hands(self, function: Callable[..., object], **options: object) -> None:
        for hand in self.hands:
            function(hand, threads=1, **options)

    def advice(self) -> Iterator[Row]:
        cases = {
            "`best_partition`, free-order": {},
            "`best_partition`, traditional": {"rules": "traditional"},
            "against `equilibrium`, free-order": {"against": "equilibrium"},
            "against `equilibrium`, traditional": {
                "against": "equilibrium",
                "rules": "traditional",
            },
            "for the match, free-order": {"totals": "940,610,880,450"},
        }
        calls = [
            partial(self._for_hands, hz.best_partition, samples=self.size(None, 8), **options)
            for options in cases.values()
        ]
        for work, seconds in zip(cases, side_by_side(calls, self.size(3, 1)), strict=True):
            yield work, 1e3 * seconds / len(self.hands), "ms", *NONE

    def training(self) -> Iterator[Row]:
        for preset in PRESETS:
            rules = hz.Rules.parse(preset)
            learner = Learner.from_model(strategy("equilibrium", rules).arranger.model)
            step = partial(take_step, learner, Schedule(10**6, self.seed, 0.001), SERIAL)
            (seconds,) = side_by_side([step], self.size(30, 1))
            minutes = seconds * DEFAULT_STEPS[rules.order] / 60
            yield f"training {preset}, from the time of a step", minutes, "minutes", *NONE

    def processes(self) -> Iterator[Row]:
        yield "`hazari --help`", whole_process(["--help"], self.rounds)[0], "s", *NONE
        mistyped = whole_process(["best", HAND[:-1] + "X"], self.rounds, EXPECTED_STATUS="2")
        yield "a mistyped card", mistyped[0], "s", *NONE
        with tempfile.TemporaryDirectory() as cache:
            cold = self.size({"HAZARI_CACHE": cache, "NUMBA_CACHE_DIR": cache}, {})
            first, _ = whole_process(["best", HAND], 1, **cold)
            seconds, megabytes = whole_process(["best", HAND], self.rounds, **cold)
        yield "`hazari best HAND`, the first run ever", first, "s", *NONE
        yield "`hazari best HAND`, a later run", seconds, "s", *NONE
        yield "its peak memory", megabytes, "MB", *NONE

    def growth(self) -> Iterator[Row]:
        with tempfile.TemporaryDirectory() as folder:

            def hands_file(count: int) -> list[str]:
                path = Path(folder, f"{count}.txt")
                path.write_text("\n".join(str(hz.random_hand(number=at)) for at in range(count)))
                return ["best", "--json", "--samples", "512", "--file", str(path)]

            best = ["best", HAND, "--against", "greedy", "--play", "thrifty", "--samples"]
            tournament = ["tournament", "random", "greedy", "percentile", "--matches"]
            cases = {
                "`best`, 10 times the deals": (lambda count: [*best, str(count)], 4096),
                "`best --file`, 10 times the hands": (hands_file, 30),
                "`tournament`, 10 times the matches": (
                    lambda count: [*tournament, str(count)],
                    8000,
                ),
            }
            for work, (command, count) in list(cases.items())[: self.size(None, 1)]:
                count = self.size(count, 4)
                small, large = (
                    np.array(whole_process(command(times * count), 1)) for times in (1, 10)
                )
                yield f"{work}: time", large[0] / small[0], "times", *NONE
                yield f"{work}: memory", large[1] / small[1], "times", *NONE

    def scaling(self) -> Iterator[Row]:
        play = partial(hz.match, ["greedy"] * 4, deals=self.size(1_000_000, 8), rotate=False)
        calls = [partial(call, threads=count) for call in (play, _hash) for count in (1, 2)]
        one, two, hash_one, hash_two = self.timed(calls, clock=time.perf_counter)
        control = hash_one / hash_two, "SHA-256, which shares nothing"
        yield "two threads against one", one / two, "times", *control
        if self.size(True, False):
            one, two = (_on_dask(partial(play, deals=2_000_000), count) for count in (1, 2))
            yield "two Dask workers against one", one / two, "times", *control


def _on_dask(play: Callable[..., object], workers: int) -> float:
    """One cluster at a time, since even an idle one takes a share of the cores."""
    from distributed import LocalCluster

    where = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=workers, threads_per_worker=1, **where) as cluster:
        call = partial(play, scheduler=cluster.scheduler_address)
        return side_by_side([call], 3, time.perf_counter)[0]


def _hash(threads: int) -> None:
    with on_threads(threads) as workers:
        list(workers.map(hashlib.sha256, [bytes(2**24)] * 32))


def speed(experiment: Experiment) -> None:
    bench = Bench(experiment)
    parts = ("playouts", "arranging", "deals", "every_partition", "advice")
    parts += ("training", "processes", "growth", "scaling")
    rows = [row for part in parts for row in getattr(bench, part)()]
    frame = pd.DataFrame(rows, columns=["work", "figure", "unit", "baseline", "of"])
    three = "{:,.3g}".format
    short = frame[["figure", "baseline"]].map(lambda x: f"{x:,.0f}" if x >= 1000 else three(x))
    ratio = np.maximum(frame.baseline / frame.figure, frame.figure / frame.baseline)
    shown = frame[["work"]].assign(
        measured=short.figure + " " + frame.unit,
        baseline=(short.baseline + " " + frame.unit + ", " + frame.of).where(frame.of != "", ""),
        ratio=ratio.map("{:,.0f}".format).where(ratio > 2, ""),
    )
    experiment.say(
        f"On {thread_count(None)} cores of {processor()}, Python {platform.python_version()}."
    )
    experiment.table("speed", frame, shown)


if __name__ == "__main__":
    run(speed)
