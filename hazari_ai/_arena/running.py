"""Playing a table, a tournament or a sweep, up to a given length or precision."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar

from hazari_ai._arena.chunks import play_chunk, split
from hazari_ai._arena.estimates import Estimator
from hazari_ai._arena.plan import Plan
from hazari_ai._arena.results import ArenaResult, SweepResult, TableResult, TournamentResult
from hazari_ai._arena.store import Store
from hazari_ai._arena.tally import Clock, Tally
from hazari_ai._base.errors import FileError
from hazari_ai._base.running import SILENT, Progress
from hazari_ai._base.workers import Workers

_FIRST_LOOK = 100  # With fewer blocks than this, an interval's width is too noisy to stop on.


@dataclass(frozen=True)
class Goal:
    """Play `count` matches or deals a table, or stop sooner at this half-width of interval."""

    count: int
    precision: float | None = None

    def stops(self, plan: Plan) -> Iterator[int]:
        """The numbers of blocks at which to check the precision. No result affects them."""
        last, look = -(-self.count // plan.rotations), _FIRST_LOOK
        while self.precision is not None and look < last:
            yield look
            look += look // 4
        yield last

    def is_met(self, estimator: Estimator) -> bool:
        return self.precision is not None and estimator.widest_margin <= self.precision


@dataclass
class Runner:
    """Plays plans on workers, which it opens only if there is something left to play."""

    open_workers: Callable[[], Workers]
    store: Store | None = None
    progress: Progress = SILENT
    clock: Clock = field(default_factory=Clock)

    def run(self, plan: Plan, goal: Goal, stage: str = "main") -> Estimator:
        tally = self.store.tally(stage, plan) if self.store else Tally.empty(plan)
        stops = [stop for stop in goal.stops(plan) if stop >= tally.blocks]
        if not stops:
            raise FileError(
                f"{self.store} already holds {tally.blocks * plan.rotations:,} {plan.cards.unit} "
                "a table; ask for at least as many, or choose another folder"
            )
        for stop in stops:
            if tally.blocks < stop:
                tally = self._play(plan, tally, stop, stage)
            if goal.is_met(Estimator(plan, tally)):
                break
        return Estimator(plan, tally)

    def _play(self, plan: Plan, tally: Tally, stop: int, stage: str) -> Tally:
        store, raw = self.store, bool(self.store and self.store.is_raw and stage == "main")
        with ExitStack() as stack:
            if store:
                stack.enter_context(store.adding())
            workers = self.open_workers()
            self.progress.start(f"Playing {plan.cards.unit}", stop * plan.seatings)
            self.progress.advance(tally.blocks * plan.seatings)
            chunks = split(plan, raw, range(tally.blocks, stop), workers.count)
            for chunk in workers.map(partial(play_chunk, plan, raw), chunks):
                tally += chunk.tally
                self.clock.absorb(chunk.clock)
                if store:
                    store.add(stage, tally, chunk.raw)
                self.progress.advance(chunk.tally.blocks * plan.seatings)
        return tally


@dataclass(frozen=True)
class Contest:
    """A plan, with the command that asked for it and the kind of result that it gives."""

    plan: Plan

    command: ClassVar[str]
    result: ClassVar[type[ArenaResult]]

    def about(self) -> dict[str, Any]:
        """Everything that decides the results, except how much is played."""
        plan = self.plan
        return {
            "command": self.command,
            **self._entries(),
            "rules": plan.rules.to_dict(),
            "seed": plan.cards.seed,
            "unit": plan.cards.unit,
            "rotations": plan.rotations,
            "hashes": {
                entrant.label: sorted(set(hashes.values()))
                for entrant in plan.entrants
                if (hashes := entrant.strategy.fingerprints)
            },
            "files": {
                entrant.label: files
                for entrant in plan.entrants
                if (files := entrant.strategy.file_hashes)
            },
        }

    def run(self, runner: Runner, goal: Goal) -> ArenaResult:
        return self.result(runner.run(self.plan, goal), runner.clock, goal.precision)

    def _entries(self) -> dict[str, Any]:
        return {"strategies": self.plan.labels}


class OneTable(Contest):
    command, result = "match", TableResult


class Tournament(Contest):
    command, result = "tournament", TournamentResult


@dataclass(frozen=True)
class Sweep(Contest):
    strategy: str
    against: tuple[str, ...]
    name: str
    values: tuple[Any, ...]

    command = "sweep"

    def run(self, runner: Runner, goal: Goal) -> SweepResult:
        """The best of several noisy figures is too high, so it is measured on fresh cards."""
        common = runner.run(self.plan, goal)
        again = Goal(common.tally.blocks * self.plan.rotations)
        fresh = runner.run(self._alone(common.best), again, f"fresh {common.best}")
        about = (self.strategy, self.against, self.name, self.values)
        return SweepResult(common, runner.clock, goal.precision, *about, fresh)

    def _alone(self, value: int) -> Plan:
        """The plan that plays only the value of this number, on fresh cards."""
        table_set, label = self.plan.table_sets[value], self.plan.labels[value]
        (table,) = table_set.tables
        table = replace(table, buckets=tuple((0,) * len(each) for each in table.buckets))
        cards = replace(self.plan.cards, purpose="arena, fresh")
        return Plan(table_set.rules, cards, (replace(table_set, tables=(table,)),), (label,), 1)

    def _entries(self) -> dict[str, Any]:
        return {"strategy": self.strategy, "against": self.against, "variants": self.plan.labels}
