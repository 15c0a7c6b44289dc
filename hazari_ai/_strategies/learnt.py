"""The `equilibrium` arranger and player: a trained model as the kernels take it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from hazari_ai._engine.arranging import records
from hazari_ai._engine.jit import Array, Record, new_record
from hazari_ai._engine.playing import players
from hazari_ai._engine.playing.position import compiled_move, position_of
from hazari_ai._engine.tables import tables_for
from hazari_ai._game.cards import Group
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View
from hazari_ai._strategies.arrangers import CompiledArranger, set_values
from hazari_ai._strategies.base import Player, Role, Strategy
from hazari_ai._strategies.model import Model

# In points: the search's margin and slack. In free order, a search six times as wide takes four
# times as long, and by the model's own values finds 0.07 points a deal more.
_MARGIN = {"free": 5, "descending": 3}
_SLACK = {"free": 1.5, "descending": 0.75}


@dataclass(frozen=True)
class _Learnt(Role):
    name: str
    model: Model

    @property
    def fingerprint(self) -> str:  # type: ignore[override]
        return self.model.fingerprint

    @property
    def is_quick_trained(self) -> bool:  # type: ignore[override]
        return self.model.is_quick

    def new(self) -> Self:
        return self


class LearntArranger(_Learnt, CompiledArranger):
    @property
    def record(self) -> Record:
        return _records(self.model)[0]


class LearntPlayer(_Learnt, Player):
    @property
    def record(self) -> Record:
        return _records(self.model)[1]

    def play(self, view: View, rng: np.random.Generator) -> Group:
        position = position_of(view)
        move = compiled_move(tables_for(view.rules), self.record, position)
        return view.legal[min(move, len(view.legal) - 1)]


def arranger_record(arrays: Mapping[str, Array], rules: Rules) -> Record:
    arranger = new_record(records.ARRANGER)
    arranger["kind"], arranger["weights"] = records.LEARNT, arrays["arranger_weights"]
    arranger["margin"] = _MARGIN[rules.order] * records.POINT
    arranger["slack"] = _SLACK[rules.order] * records.POINT
    arranger["big_unit_value"] = arrays["big_unit_value"]
    set_values(arranger, arrays["small_value"], arrays["big_value"])
    _set_standings(arranger, arrays)
    return arranger


def player_record(arrays: Mapping[str, Array]) -> Record:
    player = new_record(players.PLAYER)
    player["kind"], player["weights"] = players.LEARNT, arrays["player_weights"]
    _set_standings(player, arrays)
    return player


def _set_standings(record: Record, arrays: Mapping[str, Array]) -> None:
    record["standing"]["small"] = arrays["small_standing"]
    record["standing"]["big"] = arrays["big_standing"]


@lru_cache(maxsize=16)
def _records(model: Model) -> tuple[Record, Record]:
    return arranger_record(model.arrays, model.rules), player_record(model.arrays)


def learnt_strategy(model: Model, name: str = "equilibrium") -> Strategy:
    return Strategy(name, LearntArranger(name, model), LearntPlayer(name, model))
