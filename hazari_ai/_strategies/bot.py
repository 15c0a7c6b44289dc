"""A strategy that is asked one question at a time, with nothing kept between them."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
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

    def arrange(self, hand: Hand) -> Partition:
        seated, rng = self._seated(hand)
        return seated.arrange(View(self.rules, hand, leader=(1 - self.place) % SEATS), rng)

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
