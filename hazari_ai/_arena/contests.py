"""A table, a tournament or a sweep: what it stores about itself, and how it gets its result."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from hazari_ai._arena.plan import Plan
from hazari_ai._arena.results.base import ArenaResult
from hazari_ai._arena.results.sweep import SweepResult
from hazari_ai._arena.results.table import TableResult
from hazari_ai._arena.results.tournament import TournamentResult
from hazari_ai._arena.running import Goal, Runner


@dataclass(frozen=True)
class Contest:
    plan: Plan

    command: ClassVar[str]

    def about(self) -> dict[str, Any]:
        """All that decides its results, but for its length."""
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
                for room in plan.rooms
                for entrant in room.entrants
                if (hashes := entrant.strategy.fingerprints)
            },
        }

    def run(self, runner: Runner, goal: Goal) -> ArenaResult:
        raise NotImplementedError

    def _entries(self) -> dict[str, Any]:
        return {"strategies": self.plan.labels}


class OneTable(Contest):
    command = "match"

    def run(self, runner: Runner, goal: Goal) -> TableResult:
        return TableResult(runner.run(self.plan, goal), runner.clock, goal.precision)


class Tournament(Contest):
    command = "tournament"

    def run(self, runner: Runner, goal: Goal) -> TournamentResult:
        return TournamentResult(runner.run(self.plan, goal), runner.clock, goal.precision)


@dataclass(frozen=True)
class Sweep(Contest):
    strategy: str
    against: tuple[str, ...]
    name: str
    values: tuple[Any, ...]

    command = "sweep"

    def run(self, runner: Runner, goal: Goal) -> SweepResult:
        """The best of several noisy figures is too high, so the winner plays again."""
        common = runner.run(self.plan, goal)
        again = Goal(common.tally.blocks * self.plan.rotations)
        fresh = runner.run(self._alone(common.best), again, f"fresh {common.best}")
        about = (self.strategy, self.against, self.name, self.values)
        return SweepResult(common, runner.clock, goal.precision, *about, fresh)

    def _alone(self, value: int) -> Plan:
        room = self.plan.rooms[value]
        table = replace(
            room.tables[0], subjects=tuple((0,) * len(each) for each in room.tables[0].subjects)
        )
        cards = replace(self.plan.cards, purpose="arena, fresh")
        return Plan(
            room.rules, cards, (replace(room, tables=(table,)),), (self.plan.labels[value],), 1
        )

    def _entries(self) -> dict[str, Any]:
        return {"strategy": self.strategy, "against": self.against, "variants": self.plan.labels}
