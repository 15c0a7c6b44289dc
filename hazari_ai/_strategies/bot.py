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
        from hazari_ai._strategies.baselines import CompiledArranger

        seated = self._seated(hand)
        arranger = seated.strategy.arranger
        view = View(self.rules, hand, 0, (1 - self.place) % SEATS, totals or (0,) * SEATS)
        if isinstance(arranger, CompiledArranger):
            partition = arranger.split(hand, self.rules, self.place - 1, self._key(hand, "arrange"))
        else:
            partition = seated.arrange(view, self._generator(hand))
        may_declare = self.rules.all_indi and partition.is_all_indi
        declares = may_declare and seated.declares(replace(view, partition=partition))
        return Arrangement(partition.groups, self.rules, declares)

    def lay(self, view: View) -> Group:
        from hazari_ai._engine.playing.stepping import compiled_move

        if len(view.legal) == 1:
            return view.legal[0]
        seated = self._seated(view.hand)
        if (record := seated.strategy.player.record) is not None:
            return compiled_move(record, view, self._key(view.hand, "play"))
        return seated.play(view, self._generator(view.hand, 1 + len(view.tricks)))

    def _seated(self, hand: Hand) -> Seated:
        from hazari_ai._strategies.seated import Seated

        return Seated(self.strategy.drawn(self._root_key(hand)))

    def _root_key(self, hand: Hand) -> int:
        return self.seed ^ zlib.crc32(bytes(hand)) << 31

    def _key(self, hand: Hand, purpose: str) -> int:
        """Compiled roles draw from keys, which JavaScript can make too."""
        from hazari_ai._engine.dealing import salted

        return salted(self._root_key(hand), purpose)

    def _generator(self, hand: Hand, *trick: int) -> lazy.Generator:
        from numpy.random import default_rng

        return default_rng([self.seed, zlib.crc32(bytes(hand)), *trick])
