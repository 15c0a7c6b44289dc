"""Shared by the experiments that judge single moves on the cards that were really dealt."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import hazari_ai as hz
from experiments.by_hand import strategy
from hazari_ai._advice.simulation import Situation
from hazari_ai._base.running import Run
from hazari_ai._base.workers import SERIAL
from hazari_ai._engine.reading.outcomes import Rollouts, try_moves
from hazari_ai._engine.tables import pack_partition
from hazari_ai._game.deal import Deal
from hazari_ai._game.view import choices_in, view_during
from hazari_ai._reading.best_move import advise_move, choose_move
from hazari_ai._reading.reader import Reader
from hazari_ai._strategies.base import Strategy

FREE = hz.Rules()
EQUILIBRIUM = strategy("equilibrium", FREE)
EXPERT_SAMPLES = strategy("expert", FREE).player.samples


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
        reader = Reader(self.view, self.situation(self.table), 1, SERIAL)
        groups = np.array([[pack_partition(each) for each in self.opponents]])
        rollouts = Rollouts(reader.moves, groups, np.zeros(1, int), np.zeros(1), 0, True)
        ends = try_moves(reader.model, reader.position, rollouts)
        points = np.bincount(ends["move"], ends["chance"] * ends["scores"][:, 0])
        return points - points[self.view.legal.index(EQUILIBRIUM.player.play(self.view, None))]

    def situation(self, assumed: Strategy) -> Situation:
        return Situation(self.view.hand, FREE, (assumed,) * 3, EQUILIBRIUM.player)

    def advice(self, assumed: Strategy, samples: int) -> hz.MoveAdvice:
        return advise_move(self.view, self.situation(assumed), samples, Run(self.seed))

    def gain_by_reading(self, assumed: Strategy, samples: int) -> float:
        """What `expert`'s move gains over the network's, on the true cards."""
        if not self.true_gains.any():
            return 0.0
        chosen = choose_move(self.view, self.situation(assumed), samples, Run(self.seed))
        return self.true_gains[self.view.legal.index(chosen)]


class Deals:
    """Fresh deals of one `equilibrium` among three of another strategy."""

    def __init__(self, table: str | Strategy, count: int, seed: int) -> None:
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


def replayed(played: hz.DealResult, choose: Callable[[hz.View], hz.Group]) -> tuple[int, ...]:
    """The scores when the same partitions are laid by `choose`."""
    deal = Deal(played.partitions, played.leader, played.rules)
    while not deal.is_over:
        opening = hz.View(played.rules, played.partitions[deal.turn].hand, deal.turn, played.leader)
        view = view_during(deal, opening)
        deal.lay(choose(view) if len(view.legal) > 1 else view.legal[0])
    return deal.result().scores
