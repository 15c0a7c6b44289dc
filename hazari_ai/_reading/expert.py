"""The player that reads the hidden hands before each move."""

from __future__ import annotations

import numpy as np

from hazari_ai._advice.simulating import Assumptions, Simulating
from hazari_ai._base.running import Run
from hazari_ai._game.cards import Group
from hazari_ai._game.view import View
from hazari_ai._reading.best_move import advise_move, choose_move
from hazari_ai._reading.move_advice import MoveAdvice
from hazari_ai._strategies.base import Player


def rank_moves(view: View, assumed: Assumptions, samples: int, seed: int) -> MoveAdvice:
    return advise_move(view, (assumed.stand_ins or assumed).situation(view), samples, Run(seed))


class Searcher(Simulating, Player):
    """The `expert` player."""

    def play(self, view: View, rng: np.random.Generator) -> Group:
        situation, run = self.assumed.situation(view), Run(int(rng.integers(2**63)))
        return choose_move(view, situation, self.samples, run)
