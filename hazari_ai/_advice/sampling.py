"""Sampled deals of the unseen cards, with the opponents' hands arranged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from hazari_ai._advice.situation import Situation
from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.candidates import to_partition
from hazari_ai._engine.dealing import deal_hands
from hazari_ai._engine.jit import Array
from hazari_ai._engine.layout import picks_of
from hazari_ai._engine.packing import SLOTS
from hazari_ai._engine.streams import deal_keys, generator, subkeys
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._game.cards import SEATS, Hand
from hazari_ai._game.partition import Partition
from hazari_ai._game.view import View
from hazari_ai._strategies.seated import Seated


@dataclass(frozen=True)
class SampledDeals:
    """Arrays by deal. Seat 0 of `groups` is empty, for the partitions under test."""

    keys: Array
    leaders: Array
    hands: Array  # [deal, opponent, card]
    picks: Array  # [deal, opponent, slot]
    groups: Array  # [deal, seat, slot], packed

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, numbers: range) -> SampledDeals:
        rows = slice(numbers.start, numbers.stop)
        return SampledDeals(*(getattr(self, each.name)[rows] for each in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[SampledDeals]) -> SampledDeals:
        names = [each.name for each in fields(cls)]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    def opponents(self, situation: Situation, number: int) -> list[Partition]:
        hands, picks = self.hands[number].tolist(), self.picks[number]
        return [to_partition(Hand(hands[at]), picks[at], situation.rules) for at in range(3)]


def sample_deals(situation: Situation, seed: int, purpose: str, numbers: range) -> SampledDeals:
    """These deals of the stream that (seed, purpose) names."""
    rules, keys = situation.rules, deal_keys(seed, purpose, numbers)
    unseen = [card for card in rules.deck if card not in situation.hand]
    deals = SampledDeals(
        keys,
        _leaders(situation.place, seed, numbers),
        deal_hands(unseen, rules.cards, keys),
        np.empty((len(keys), SEATS - 1, SLOTS), np.uint16),
        np.zeros((len(keys), SEATS, SLOTS), np.int32),
    )
    for seat in range(1, SEATS):
        deals.picks[:, seat - 1], deals.groups[:, seat] = _arrange(situation, deals, seat)
    return deals


def view_at_start(situation: Situation, hand: Hand, seat: int, leader: int) -> View:
    return View(situation.rules, hand, seat, leader, situation.totals or (0,) * SEATS)


def _leaders(place: int | None, seed: int, numbers: range) -> Array:
    """Without a given place, the deals take the four in turn."""
    if place is not None:
        return np.full(len(numbers), (1 - place) % SEATS)
    return (np.arange(numbers.start, numbers.stop) + seed % SEATS) % SEATS


def _arrange(situation: Situation, deals: SampledDeals, seat: int) -> tuple[Array, Array]:
    strategy, tables = situation.against[seat - 1], tables_for(situation.rules)
    hands, keys = deals.hands[:, seat - 1], subkeys(deals.keys, f"arrange {seat}")
    if (record := strategy.arranger.record) is not None:
        return arrange_hands(tables, record, hands, (seat - deals.leaders) % SEATS, keys)
    partitions = [
        Seated(strategy).arrange(view_at_start(situation, Hand(hand), seat, leader), generator(key))
        for hand, leader, key in zip(hands.tolist(), deals.leaders.tolist(), keys, strict=True)
    ]
    picks = [picks_of(partition.hand, partition.groups) for partition in partitions]
    return np.array(picks), np.array([pack_partition(partition) for partition in partitions])
