"""The compiled arrangers that need no training."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from hazari_ai._engine.arranging import records
from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.candidates import to_partition
from hazari_ai._engine.jit import Array, Record, new_record
from hazari_ai._engine.tables import percentiles, tables_for
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Arranger, Role

_KINDS = {
    "random": records.RANDOM,
    "greedy": records.GREEDY,
    "balanced": records.BALANCED,
    "peaks": records.PEAKS,
    "percentile": records.VALUED,
}
# Fine enough to tell any two percentiles of one size apart, and within the kernels' limit.
_RESOLUTION = 1_000_000


class CompiledArranger(Role, Arranger):
    """An arranger that is a record for the kernels. It keeps no state."""

    def new(self) -> Self:
        return self

    def arrange(self, view: View, rng: np.random.Generator) -> Partition:
        hands, places = np.array([view.hand]), np.array([view.place - 1])
        keys = rng.integers(2**63, size=1)
        picks, _ = arrange_hands(tables_for(view.rules), self.record, hands, places, keys)
        return to_partition(view.hand, picks[0], view.rules)


@dataclass(frozen=True)
class FixedArranger(CompiledArranger):
    name: str
    rules: Rules

    @property
    def record(self) -> Record:
        return _record(self.name, self.rules)


def set_values(arranger: Record, small: Array, big: Array) -> None:
    """Give an arranger its values: `small` by slot and strength, `big` by strength."""
    arranger["small_value"], arranger["big_value"] = small, big
    # Strength 0 is no group, and must not loosen the bound.
    arranger["small_ceiling"][:, 1:] = np.maximum.accumulate(arranger["small_value"][:, 1:], axis=1)


@lru_cache(maxsize=64)
def _record(name: str, rules: Rules) -> Record:
    arranger = new_record(records.ARRANGER)
    arranger["kind"] = _KINDS[name]
    if name not in ("random", "greedy"):
        # To beat three random groups is to beat one, three times over.
        power = 3 if name == "percentile" else 1
        small, big = (1 + np.rint(share**power * _RESOLUTION) for share in percentiles(rules))
        set_values(arranger, small, big)
    return arranger
