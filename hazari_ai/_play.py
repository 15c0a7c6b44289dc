"""A match that advances one decision at a time, so that a person can play in it among bots."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from hazari_ai._base.errors import IllegalMoveError
from hazari_ai._engine.dealing import MATCH_PURPOSE, deal_hands, deal_keys, generator
from hazari_ai._engine.jit import Array
from hazari_ai._formats.records import DealInProgress, MatchRecord
from hazari_ai._game.cards import SEATS, Group, Hand
from hazari_ai._game.deal import Deal, seats_from
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View, take_turn, view_during
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.registry import LEVELS
from hazari_ai._strategies.seated import Seated

Stage: TypeAlias = Literal["deal", "arrange", "declare", "lay", "over"]


def new_record(
    rules: Rules, players: Sequence[str], seed: int, person: int | None = None
) -> MatchRecord:
    """A match with no deal yet, and the first dealer drawn from the seed."""
    first_dealer = int(deal_keys(seed, MATCH_PURPOSE + "cut", range(1))[0]) % SEATS
    return MatchRecord(rules, tuple(players), seed, first_dealer, person=person, levels=LEVELS)


class LiveMatch:
    """A match that starts from a record, and gives one at any point.

    `step` deals, moves the bots and lays forced groups. A seat with no bot moves by `lock`,
    `declare` and `lay`. All chance comes from the seed and the deal's number, so a resumed match
    goes on as an unbroken one would.
    """

    def __init__(self, record: MatchRecord, bots: Mapping[int, Strategy]) -> None:
        self._record, self.rules, self.match = record, record.rules, record.resume()
        key = deal_keys(record.seed or 0, MATCH_PURPOSE + "match", range(1))[0]
        self._bots = {seat: Seated(strategy.drawn(key)) for seat, strategy in bots.items()}
        self.openings: list[View] = []  # what each player knew on picking up the latest hand
        self._partitions: list[Partition | None] = []
        self._deal: Deal | None = None  # from when all have locked until the next deal starts
        self._is_under_way = False
        if (stopped := record.in_progress) is not None:
            self._start(stopped.hands)
            self._partitions = list(stopped.partitions)
            self._deal = stopped.resume(self.match.leader, self.rules)
            self._score_if_over()
            for seat in self._bots:
                # A bot arranges again to restore its notes, such as whether it means to declare.
                if self._is_under_way and self._partitions[seat]:
                    self._arrange(seat)

    @property
    def stage(self) -> Stage:
        if not self._is_under_way:
            return "over" if self.match.is_over else "deal"
        if self._deal is None:
            return "arrange"
        return "lay" if self._deal.next_to_declare is None else "declare"

    @property
    def turn(self) -> int:
        """The seat that is to lock, declare or lay."""
        if self._deal is None:
            return next(at for at in seats_from(self.match.leader) if not self._partitions[at])
        asked = self._deal.next_to_declare
        return self._deal.turn if asked is None else asked

    def view(self, seat: int) -> View:
        """What a player knows of the latest deal."""
        if self._deal is None:
            return replace(self.openings[seat], partition=self._partitions[seat])
        return view_during(self._deal, self.openings[seat])

    def record(self) -> MatchRecord:
        stopped = DealInProgress.of(self._deal) if self._deal else self._arranging()
        in_progress = stopped if self._is_under_way else None
        return replace(self._record, deals=tuple(self.match.deals), in_progress=in_progress)

    def step(self) -> bool:
        """Make one move. False if the match is over, or waits for a seat that has no bot."""
        if (stage := self.stage) == "deal":
            hands = deal_hands(self.rules.deck, self.rules.cards, self._keys("cards"))[0]
            self._start([Hand(hand) for hand in hands.tolist()])
        elif stage == "lay" and self._deal and len(legal := self._deal.legal()) == 1:
            self.lay(legal[0])
        elif stage == "over" or (seat := self.turn) not in self._bots:
            return False
        elif self._deal is None:
            self.lock(self._arrange(seat))
        else:
            take_turn(self._deal, self.openings, self._play, self._bots[seat].declares)
        return True

    def lock(self, partition: Partition) -> None:
        if self.stage != "arrange" or partition.hand != self.openings[self.turn].hand:
            raise IllegalMoveError(f"{partition} is not made of the hand that is to be arranged")
        self._partitions[self.turn] = partition
        self._deal = self._arranging().resume(self.match.leader, self.rules)

    def declare(self, declares: bool) -> None:
        take_turn(self._deal_at("declare"), self.openings, self._play, lambda _: declares)

    def lay(self, group: Group) -> None:
        self._deal_at("lay").lay(group)
        self._score_if_over()

    def _deal_at(self, stage: Stage) -> Deal:
        if self._deal is None or self.stage != stage:
            raise IllegalMoveError(f"it is not the time to {stage}; the stage is '{self.stage}'")
        return self._deal

    def _start(self, hands: Sequence[Hand]) -> None:
        self.openings = [self.match.view(seat, hand) for seat, hand in enumerate(hands)]
        self._partitions, self._deal, self._is_under_way = [None] * SEATS, None, True

    def _arranging(self) -> DealInProgress:
        return DealInProgress(tuple(view.hand for view in self.openings), tuple(self._partitions))

    def _score_if_over(self) -> None:
        if self._deal is not None and self._deal.is_over:
            self.match.add(self._deal.result())
            self._is_under_way = False

    def _arrange(self, seat: int) -> Partition:
        return self._bots[seat].arrange(self.openings[seat], self._rng(f"seat {seat}"))

    def _play(self, view: View) -> Group:
        rng = self._rng(f"seat {view.seat}, trick {len(view.tricks)}")
        return self._bots[view.seat].play(view, rng)

    def _rng(self, purpose: str) -> np.random.Generator:
        return generator(self._keys(purpose)[0])

    def _keys(self, purpose: str) -> Array:
        number = len(self.match.deals)
        return deal_keys(self._record.seed or 0, MATCH_PURPOSE + purpose, range(number, number + 1))
