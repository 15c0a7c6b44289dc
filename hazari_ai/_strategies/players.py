"""The baseline players. Each is written here in plain Python, and again as a kernel."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from hazari_ai._engine.jit import Record, new_record
from hazari_ai._engine.playing import players
from hazari_ai._game.cards import Group
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Player, Role

_KINDS = {
    "strongest-first": players.STRONGEST_FIRST,
    "thrifty": players.THRIFTY,
    "random": players.RANDOM,
}


@dataclass(frozen=True)
class BaselinePlayer(Role, Player):
    name: str

    def new(self) -> Self:
        return self

    @property
    def record(self) -> Record:
        return _record(self.name)

    def play(self, view: View, rng: np.random.Generator) -> Group:
        legal = view.legal
        if self.name == "random":
            return legal[rng.integers(len(legal))]
        if self.name == "thrifty" and view.table:
            return ([group for group in legal if view.would_take(group)] or legal)[-1]
        return legal[0]


STRONGEST_FIRST, THRIFTY = BaselinePlayer("strongest-first"), BaselinePlayer("thrifty")


@cache
def _record(name: str) -> Record:
    player = new_record(players.PLAYER)
    player["kind"] = _KINDS[name]
    return player
