"""The result of one table of four."""

from __future__ import annotations

from typing import Any

from hazari_ai._arena.results.base import ArenaResult
from hazari_ai._arena.results.rows import Row, interval_of
from hazari_ai._game.cards import SEATS


class TableResult(ArenaResult):
    """Matches or single deals at one table. The players are in the order given."""

    def to_dict(self) -> dict[str, Any]:
        data = super().to_dict()
        if self.matches:
            data["deals_per_match_ci"] = interval_of(self._estimator.of(0, "deals_per_match"))
        return {"players" if name == "standings" else name: each for name, each in data.items()}

    @property
    def labels(self) -> tuple[str, ...]:
        labels = self._plan.labels
        is_repeated = len(set(labels)) < SEATS
        return (
            tuple(f"{at}: {each}" for at, each in enumerate(labels, 1)) if is_repeated else labels
        )

    def _listed(self) -> dict[str, list[Row]]:
        labels = enumerate(self._plan.labels)
        players = [{"strategy": label} | self._figures(at) for at, label in labels]
        return {"standings": players, "differences": self._differences}
