"""Running a sitting: dealing, and taking the turns that need no outside decision."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from hazari_ai._engine.dealing import deal_hands, deal_keys, generator
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.cards import SEATS, Hand
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._play.sitting import Sitting
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.seated import Seated

# The purposes of a sitting's keys. The environments draw with the same ones.
CUT, MATCH, CARDS = "sitting: cut", "sitting: match", "sitting: cards"


def new_record(
    rules: Rules, players: Sequence[str], seed: int, person: int | None = None
) -> MatchRecord:
    """A match with no deal yet, and the first dealer drawn from the seed."""
    first_dealer = int(deal_keys(seed, CUT, range(1))[0]) % SEATS
    return MatchRecord(rules, tuple(players), seed, first_dealer, person=person)


class Host:
    """Deals, plays the bots' seats and lays forced groups.

    Cards and random choices come from the seed and the deal's number, never from a running
    generator, so a resumed match goes on as an unbroken one would.
    """

    def __init__(self, record: MatchRecord, bots: Mapping[int, Strategy]) -> None:
        self.sitting = Sitting(record)
        self._seed = record.seed or 0
        key = deal_keys(self._seed, MATCH, range(1))[0]
        self._bots = {seat: Seated(strategy.drawn(key)) for seat, strategy in bots.items()}
        for seat in self._bots:
            # On resuming, arrange again to restore what a bot stored, such as whether to declare.
            if self.sitting.stage not in ("deal", "over") and self.sitting.view(seat).partition:
                self._arrange(seat)

    def step(self) -> bool:
        """Make one move. False if the match is over, or waits for a seat that has no bot."""
        sitting, stage = self.sitting, self.sitting.stage
        if stage == "deal":
            hands = deal_hands(sitting.rules.deck, sitting.rules.cards, self._keys(CARDS))[0]
            sitting.start([Hand(hand) for hand in hands.tolist()])
        elif forced := sitting.forced:
            sitting.lay(forced)
        elif stage != "over" and sitting.turn in self._bots:
            self._move_bot(sitting.turn)
        else:
            return False
        return True

    def _move_bot(self, seat: int) -> None:
        sitting, bot = self.sitting, self._bots[seat]
        if sitting.stage == "arrange":
            sitting.lock(self._arrange(seat))
        elif sitting.stage == "declare":
            sitting.declare(bot.declares(sitting.view(seat)))
        else:
            view = sitting.view(seat)
            sitting.lay(bot.play(view, self._rng(f"seat {seat}, trick {len(view.tricks)}")))

    def _arrange(self, seat: int) -> Partition:
        return self._bots[seat].arrange(self.sitting.opening_view(seat), self._rng(f"seat {seat}"))

    def _rng(self, purpose: str) -> np.random.Generator:
        return generator(self._keys(f"sitting: {purpose}")[0])

    def _keys(self, purpose: str) -> np.ndarray:
        number = len(self.sitting.match.deals)
        return deal_keys(self._seed, purpose, range(number, number + 1))
