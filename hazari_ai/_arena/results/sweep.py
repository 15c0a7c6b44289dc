"""The result of a sweep."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from hazari_ai._arena.estimates import Estimator
from hazari_ai._arena.results.base import ArenaResult
from hazari_ai._arena.results.rows import Row


@dataclass(frozen=True, repr=False, eq=False)
class SweepResult(ArenaResult):
    """One strategy at each value, and the best value measured again on fresh cards."""

    strategy: str
    against: tuple[str, ...]
    name: str  # of the option or setting
    values: tuple[Any, ...]
    _fresh: Estimator

    _main_table = "sweep"
    _label_column = "variant"

    @property
    def best(self) -> Any:
        """The value that did best on the common cards."""
        return self.values[self._estimator.best]

    def to_dict(self) -> dict[str, Any]:
        about = {"strategy": self.strategy, "against": list(self.against), "vary": self.name}
        return about | {"best": self.best} | super().to_dict()

    def _listed(self) -> dict[str, list[Row]]:
        rows = [self._row(at, "common") | self._figures(at) for at in range(len(self.values))]
        rows.append(self._row(self._estimator.best, "fresh") | self._figures(0, self._fresh))
        return {"sweep": rows, "differences": self._differences}

    def _row(self, at: int, cards: str) -> Row:
        return {"variant": self.labels[at], "value": self.values[at], "cards": cards}

    @property
    def plots(self) -> list[str]:
        return ["sweep", "scores"] + ["race"] * bool(self.matches)
