"""A strategy that is asked one question at a time, with nothing kept between them."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hazari_ai._base import lazy
from hazari_ai._base.checks import check_seed
from hazari_ai._base.running import thread_count
from hazari_ai._game.cards import SEATS, Group, Hand
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules, check_seat
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.resolver import Resolver, StrategyLike

if TYPE_CHECKING:
    from hazari_ai._strategies.seated import Seated


@dataclass(frozen=True, repr=False, eq=False)
class Arrangement(Partition):
    """A strategy's partition. It equals any partition that has the same groups."""

    declares: bool  # whether the strategy would declare All-Indi with it

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Partition) and self.groups == other.groups

    __hash__ = Partition.__hash__


@dataclass(frozen=True)
class Bot:
    """Its chance comes from the seed and the hand, so a hand gets one answer wherever it is asked.

    A mix therefore draws the same style to arrange a hand and to lay its groups.
    """

    strategy: Strategy
    rules: Rules
    place: int
    seed: int

    @classmethod
    def of(
        cls, given: StrategyLike, rules: Rules, seat: int | None, seed: int, threads: int | None
    ) -> Bot:
        place, seed = check_seat(seat) or 1, check_seed(seed)
        return cls(Resolver(rules, thread_count(threads)).strategy(given), rules, place, seed)

    def arrange(self, hand: Hand, totals: tuple[int, ...] | None = None) -> Arrangement:
        seated, rng = self._seated(hand)
        view = View(self.rules, hand, 0, (1 - self.place) % SEATS, totals or (0,) * SEATS)
        partition = seated.arrange(view, rng)
        may_declare = self.rules.all_indi and partition.is_all_indi
        declares = may_declare and seated.declares(replace(view, partition=partition))
        return Arrangement(partition.groups, self.rules, declares)

    def lay(self, view: View) -> Group:
        if len(view.legal) == 1:
            return view.legal[0]
        seated, rng = self._seated(view.hand, 1 + len(view.tricks))
        return seated.play(view, rng)

    def _seated(self, hand: Hand, *trick: int) -> tuple[Seated, lazy.Generator]:
        from numpy.random import default_rng

        from hazari_ai._strategies.seated import Seated

        checksum = zlib.crc32(bytes(hand))
        style = self.strategy.drawn(self.seed ^ (checksum << 31))
        return Seated(style), default_rng([self.seed, checksum, *trick])
