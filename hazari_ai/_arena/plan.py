"""Who sits where, on which cards, and whose results are pooled.

A block is the cards of one deal or one match, played once in every seating of the plan. Blocks are
independent, so a block is one observation. Its cards depend only on the seed and its number.

A bucket holds the summed results behind one estimate, such as those of one player, or of one
strategy against one opponent. Buckets are numbered, and a seat's results go to at most two.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from hazari_ai._engine.dealing import deal_hands, deal_keys, subkeys
from hazari_ai._engine.jit import Array
from hazari_ai._engine.matches import NOBODY
from hazari_ai._game.cards import SEATS
from hazari_ai._game.match import MAX_DEALS
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.base import Speed, Strategy

Seating: TypeAlias = tuple[int, ...]  # the entrant's number for each seat
_FIRST_RANGE = 16  # blocks
# The most matches in one range of blocks. A change here changes the results of batch classes.
_RANGE_MATCHES, _PLAIN_RANGE_MATCHES = 16_384, 256


@dataclass(frozen=True)
class Entrant:
    """A labelled strategy. In one seat, entrants of one `stream` get the same random numbers."""

    label: str
    strategy: Strategy
    stream: int = 0

    def keys(self, keys: Array, seat: int) -> Array:
        return subkeys(keys, f"seat {seat} stream {self.stream}")


@dataclass(frozen=True)
class Table:
    """Four entrants in the order of play, and the buckets that each one's results go to."""

    lineup: Seating
    buckets: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class TableSet:
    """Tables under one set of rules. Each is played in `rotations` seatings."""

    rules: Rules
    entrants: tuple[Entrant, ...]
    tables: tuple[Table, ...]
    rotations: int
    values: Mapping[str, Any] = field(default_factory=dict)  # of a sweep's cell, by name

    @cached_property
    def seatings(self) -> Array:
        """[seating, seat]: the entrant."""
        return self._rotated([table.lineup for table in self.tables])

    @cached_property
    def buckets(self) -> Array:
        """[seating, seat, 2]: the buckets of each seat, padded with NOBODY."""
        padded = [[(*each, NOBODY, NOBODY)[:2] for each in table.buckets] for table in self.tables]
        return self._rotated(padded)

    @cached_property
    def speeds(self) -> Array:
        """[seating]: the `Speed` of its slowest strategy."""
        speeds = np.array([entrant.strategy.speed for entrant in self.entrants])
        return np.asarray(speeds[self.seatings].min(axis=1))

    @cached_property
    def speed(self) -> Speed:
        return min(entrant.strategy.speed for entrant in self.entrants)

    def seated(self, seating: int) -> list[Entrant]:
        return [self.entrants[at] for at in self.seatings[seating]]

    def _rotated(self, by_table: Sequence[Any]) -> Array:
        turned = [np.roll(by_table, turn, axis=1) for turn in range(self.rotations)]
        return np.stack(turned, axis=1).reshape(-1, *turned[0].shape[1:]).astype(np.int64)


@dataclass(frozen=True)
class CardSupply:
    """A supply of blocks: of whole matches, or else of single deals, which a user may give."""

    seed: int
    whole_matches: bool
    purpose: str = "arena"
    given: Array | None = None  # [block, seat, card]

    @property
    def most_deals(self) -> int:
        """The most deals that one seating can play in one block."""
        return MAX_DEALS if self.whole_matches else 1

    @property
    def unit(self) -> str:
        return "matches" if self.whole_matches else "deals"

    def keys(self, blocks: Array, step: int) -> Array:
        return deal_keys(self.seed, self.purpose, blocks * MAX_DEALS + step)

    def hands(self, rules: Rules, blocks: Array, step: int) -> Array:
        if self.given is None:
            return deal_hands(rules.deck, rules.cards, self.keys(blocks, step))
        # The last range of `played_with` may pass the end, and what it plays there is dropped.
        return self.given.take(blocks, axis=0, mode="wrap")

    def match_keys(self, blocks: Array) -> Array:
        """A key for what is drawn once a match: each mixture's style."""
        return deal_keys(self.seed, f"{self.purpose} match", blocks)

    def first_dealers(self, blocks: Array) -> Array:
        if self.given is not None:  # The first hand of a user's deal leads, whatever the seed.
            return np.full(len(blocks), SEATS - 1)
        return deal_keys(self.seed, f"{self.purpose} cut", blocks) % SEATS


@dataclass(frozen=True)
class Plan:
    """All that a run plays. `labels` names the first buckets, the main rows of its result."""

    rules: Rules  # as given; in a sweep, each table set may change a setting
    cards: CardSupply
    table_sets: tuple[TableSet, ...]
    labels: tuple[str, ...]
    buckets: int  # how many buckets there are
    pairs: tuple[tuple[int, int], ...] = ()  # buckets whose difference is estimated

    @property
    def rotations(self) -> int:
        return self.table_sets[0].rotations

    @property
    def seatings(self) -> int:
        return sum(len(table_set.seatings) for table_set in self.table_sets)

    @property
    def entrants(self) -> list[Entrant]:
        return [entrant for table_set in self.table_sets for entrant in table_set.entrants]

    @property
    def speed(self) -> Speed:
        return min(table_set.speed for table_set in self.table_sets)

    @cached_property
    def has_batches(self) -> bool:
        return any(entrant.strategy.has_batches for entrant in self.entrants)

    def about(self) -> dict[str, Any]:
        """What decides a run's results, besides its entrants' names and how much is played."""
        cards, strategies = self.cards, {each.label: each.strategy for each in self.entrants}
        hashes = {label: sorted({*s.fingerprints.values()}) for label, s in strategies.items()}
        about = {"rules": self.rules.to_dict(), "seed": cards.seed, "unit": cards.unit}
        about["rotations"] = self.rotations
        about["hashes"] = {label: each for label, each in hashes.items() if each}
        about["files"] = {label: s.file_hashes for label, s in strategies.items() if s.file_hashes}
        if cards.given is not None:
            about["deals_from"] = hashlib.sha256(cards.given.tobytes()).hexdigest()[:16]
        return about

    def played_with(self, block: int) -> range:
        """The blocks that must be played together with this one.

        A batch shares one generator, so what a batch class does may depend on what else is in it.
        Its batches therefore come from fixed ranges of blocks, whatever the workers or the length
        of the run. The first ranges are short, so that a short run plays little that it drops.
        """
        if not self.has_batches or self.speed is Speed.SIMULATING:
            return range(block, block + 1)
        matches = _RANGE_MATCHES if self.speed >= Speed.BATCHED else _PLAIN_RANGE_MATCHES
        longest = _power_of_two_below(matches // self.seatings)
        size = min(max(_power_of_two_below(block), _FIRST_RANGE), longest)
        return range(block // size * size, (block // size + 1) * size)

    def locate(self, match: int) -> tuple[TableSet, int, int]:
        """The table set, seating and block of a match. Matches count from 0, block by block."""
        block, seating = divmod(match, self.seatings)
        for table_set in self.table_sets:
            if seating < len(table_set.seatings):
                break
            seating -= len(table_set.seatings)
        return table_set, seating, block


def _power_of_two_below(number: int) -> int:
    return 1 << max(number, 1).bit_length() - 1
