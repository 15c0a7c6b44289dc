"""The result of a tournament."""

from __future__ import annotations

from functools import cached_property
from itertools import combinations, permutations
from typing import Any

from hazari_ai._arena.designs import duel_subject, mixed_subject
from hazari_ai._arena.ranking import tiers
from hazari_ai._arena.results.base import ArenaResult
from hazari_ai._arena.results.rows import Row


class TournamentResult(ArenaResult):
    """A ranking, a cross table and paired differences."""

    @property
    def cycles(self) -> list[list[str]]:
        """Groups in which each strategy clearly beats, and is beaten by, another."""
        return [[self.labels[at] for at in tier] for tier in self._tiers if len(tier) > 1]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"cycles": self.cycles}

    @cached_property
    def _wins(self) -> list[tuple[int, int]]:
        """Who clearly beats whom, by the measure whose differences come first."""
        pairs = zip(combinations(range(len(self.labels)), 2), self._differences, strict=False)
        return [
            (first, second) if row["difference"].value > 0 else (second, first)
            for (first, second), row in pairs
            if row["significant"]
        ]

    @cached_property
    def _tiers(self) -> list[list[int]]:
        measure = self._estimator.measure
        scores = [self._estimator.of(at, measure).value for at in range(len(self.labels))]
        return tiers(scores, self._wins)

    def _listed(self) -> dict[str, list[Row]]:
        standings: list[Row] = []
        for tier in self._tiers:
            rank = len(standings) + 1
            standings += [{"rank": rank} | self._standing(at, len(tier) > 1) for at in tier]
        order = [at for tier in self._tiers for at in tier]
        cross = [self._duel(one, other) for one, other in permutations(order, 2)]
        return {"standings": standings, "cross_table": cross, "differences": self._differences}

    def _standing(self, entry: int, in_cycle: bool) -> Row:
        row = {"strategy": self.labels[entry]} | self._figures(entry)
        if not self.rules.partnership:
            mixed = mixed_subject(len(self.labels), entry)
            row |= {f"mixed_{name}": self._estimator.of(mixed, name) for name in self._measures}
        row["beats"] = sum(winner == entry for winner, _ in self._wins)
        row["beaten_by"] = sum(loser == entry for _, loser in self._wins)
        return row | {"in_cycle": in_cycle}

    def _duel(self, one: int, other: int) -> Row:
        figures = self._figures(duel_subject(len(self.labels), one, other))
        return {"strategy": self.labels[one], "against": self.labels[other]} | figures

    @property
    def plots(self) -> list[str]:
        return [*super().plots, "cross_table"]
