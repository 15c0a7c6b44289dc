"""Shared by the experiments that judge single moves on the cards that were really dealt."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from by_hand import strategy

import hazari_ai as hz
from hazari_ai._advice.simulation import Situation
from hazari_ai._base.running import Run
from hazari_ai._engine.reading.listing import try_moves
from hazari_ai._engine.tables import pack_partition
from hazari_ai._reading.best_move import advise_move, choose_move
from hazari_ai._reading.reader import Reader
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.observing import choices_in

FREE = hz.Rules()
EQUILIBRIUM = strategy("equilibrium", FREE)
SAMPLES = 1024  # as `expert` has
# Where the network's move is already the best, a reading seldom differs. So only this share of
# those turns is read, and each then counts for the others too.
_SHARE_READ = 0.25


@dataclass(frozen=True)
class Turn:
    """A real choice of a player who lays as the network does, at a table of three `table`."""

    deal: hz.DealResult
    view: hz.View
    table: Strategy
    seed: int

    @property
    def laid(self) -> int:
        return 4 * len(self.view.tricks) + len(self.view.table)

    @property
    def in_second_small_trick(self) -> bool:
        return sum(not trick.groups[0].is_big for trick in self.view.tricks) == 1

    @property
    def opponents(self) -> list[hz.Partition]:
        return [self.deal.partitions[(self.view.seat + step) % 4] for step in (1, 2, 3)]

    @cached_property
    def true_gains(self) -> np.ndarray:
        """Each move's gain over the network's on the true cards, if later turns are read well."""
        reader = Reader(self.view, self.situation(self.table), reads_later=True)
        groups = np.array([[pack_partition(each) for each in self.opponents]])
        ends = try_moves(reader.model, reader.position, 0, reader.moves, groups, np.ones(1))
        points = np.bincount(ends["move"], ends["weight"] * ends["scores"][:, 0])
        return points - points[self.view.legal.index(EQUILIBRIUM.player.play(self.view, None))]

    def situation(self, assumed: Strategy) -> Situation:
        return Situation(self.view.hand, FREE, (assumed,) * 3, EQUILIBRIUM.player)

    def advice(self, samples: int = SAMPLES, seed: int = 0) -> hz.MoveAdvice:
        return advise_move(self.view, self.situation(self.table), samples, Run(self.seed + seed))

    def gain_by_reading(self, assumed: Strategy, samples: int = SAMPLES) -> float:
        """An unbiased estimate of `expert`'s gain over the network's move, on the true cards."""
        share = 1.0 if self.true_gains.max() > 1e-9 else _SHARE_READ
        if not self.true_gains.any() or np.random.default_rng(self.seed).random() >= share:
            return 0.0
        chosen = choose_move(self.view, self.situation(assumed), samples, Run(self.seed))
        return self.true_gains[self.view.legal.index(chosen)] / share


class Deals:
    """Fresh deals of one `equilibrium` among three of another strategy."""

    def __init__(self, table: str, count: int, seed: int) -> None:
        self.table, self.seed = strategy(table, FREE), seed
        # Where the table is `equilibrium` too, every seat is such a player.
        self.seats = range(4 if table == "equilibrium" else 1)
        self._played = hz.match(["equilibrium", *[table] * 3], deals=count, rotate=False, seed=seed)
        self.numbers = range(count)

    def deal(self, number: int) -> hz.DealResult:
        return self._played.replay(number)

    def turns(self, number: int) -> Iterator[Turn]:
        deal = self.deal(number)
        for seat in self.seats:
            for view, _ in choices_in(deal, seat):
                seed = hash((self.seed, number, seat, len(view.tricks))) % 2**62
                yield Turn(deal, view, self.table, seed)
