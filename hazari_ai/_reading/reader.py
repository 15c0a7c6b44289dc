"""Reading the hidden hands: the deals of the unseen cards that agree with what has been laid.

Two opponents each get a list of the sets of cards that they may hide, with their likelihoods. Two
sets without a card in common settle the third opponent's, and so make a deal. Where there are too
many sets, pairs or deals, the heavy ones are kept and the light ones are drawn at random and given
the weight of those left out. So listing and sampling are one method, and value a position alike.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from hazari_ai._advice.simulation import Situation
from hazari_ai._base.workers import Workers
from hazari_ai._engine.arranging import records
from hazari_ai._engine.dealing import generator
from hazari_ai._engine.jit import Array, Record, record_type
from hazari_ai._engine.packing import STRENGTH_SHIFT
from hazari_ai._engine.playing.stepping import position_of
from hazari_ai._engine.reading.likelihood import HOLDING, weigh_sets
from hazari_ai._engine.reading.pairing import (
    WeightedSets,
    disjoint_pairs,
    meld_counts,
    numbered_sets,
    thinned,
)
from hazari_ai._game.cards import BIG, SEATS
from hazari_ai._game.view import View
from hazari_ai._reading.opponents import assume, weakest_melds
from hazari_ai._strategies.fitted import move_index

_OPPONENTS = range(1, SEATS)
_CHUNK_SETS = 4096
# An arranger gets a full list, of every set, if the three opponents have at most this many sets
# between them, as they do when each hides 6 of 18 cards.
_FEW_SETS = 3 * 18_564
# A mix has several slow arrangers, so its unlikely ones wait until only 15 cards are hidden.
_VERY_FEW_SETS = 455 + 2 * 5005
_SLOW_KINDS = (records.BALANCED, records.PEAKS, records.VALUED)
# Every set is also weighed if there are at most this many for each sample. A slow arranger gets
# an eighth as many.
_ALL_SETS_A_SAMPLE, _SLOWNESS = 50, 8
_LONGEST_LIST_A_SAMPLE = 16  # a longer full list costs more than the precision that it buys
_SETS_A_SAMPLE = 2  # that are arranged for a list which is not full
_SCREENED_A_SET = 12  # sets that get a quick look, for each one that is arranged
_LOOK_UPS_A_SET = 6  # pairs whose third set is looked up, for each one that would be arranged
_FEWEST_SETS = 1024  # enough that two lists always have some sets without a card in common
# A reading counts as listed if it is as precise as this many independent deals would be, which is
# to about a tenth of a point.
_AS_GOOD_AS_LISTED = 250_000

DEAL = record_type(
    hypothesis=np.int64,
    holdings=(HOLDING, SEATS - 1),
    chance=np.float64,
    # The chance that it had of being drawn, and the chance that each of its sets had.
    inclusion=np.float64,
    set_inclusions=(np.float64, SEATS - 1),
)


@dataclass(frozen=True)
class Reading:
    """Deals of the unseen cards, whose chances add up to 1."""

    deals: Array

    @property
    def explained(self) -> float:
        """The chance that the opponents made no error."""
        holdings = self.deals["holdings"]
        return min(self.mean((holdings["errorless"] / holdings["likelihood"]).prod(axis=1)), 1.0)

    @cached_property
    def effective_deals(self) -> float:
        """How many independent deals would give as good a mean. It is infinite for a full list."""
        variance = self._variance_of_sum(self.deals["chance"])
        return 1 / variance if variance else math.inf

    @property
    def is_listed(self) -> bool:
        return self.effective_deals >= _AS_GOOD_AS_LISTED

    def mean(self, values: Array) -> float:
        return float((self.deals["chance"] * values).sum())

    def stderr(self, values: Array, spread: float) -> float:
        """The standard error of the mean of a figure, which is given for each deal.

        A few deals can agree by luck. So the error allows for one more, which was not drawn, and
        whose figure differs from the mean by `spread`.
        """
        variance = self._variance_of_sum(self.deals["chance"] * (values - self.mean(values)))
        return math.sqrt(variance + (spread / max(self.effective_deals, 1)) ** 2)

    def _variance_of_sum(self, terms: Array) -> float:
        """Horvitz and Thompson's estimate. Deals that share a drawn set were drawn together."""
        variance = ((1 - self.deals["inclusion"]) * terms**2).sum()
        for sets, inclusions in self._drawn_sets:
            drawn = terms * np.sqrt(1 - inclusions)
            variance += max((np.bincount(sets, drawn) ** 2).sum() - (drawn**2).sum(), 0)
        return float(variance)

    @cached_property
    def _drawn_sets(self) -> list[tuple[Array, Array]]:
        """For each opponent whose sets were drawn: each deal's set by number, and its chance."""
        by_opponent = zip(self.deals["holdings"].T, self.deals["set_inclusions"].T, strict=True)
        return [
            (np.unique(holdings["hidden"], return_inverse=True)[1], inclusions)
            for holdings, inclusions in by_opponent
            if inclusions.min() < 1
        ]


class _List(NamedTuple):
    """Sets that one seat may hide if it has one style."""

    holdings: Array
    inclusions: Array  # the chance that each set had of being drawn for the list

    def heaviest_first(self, prior: float = 1.0) -> WeightedSets:
        weights = prior * self.holdings["likelihood"] / self.inclusions
        rows = np.argsort(-weights, kind="stable")
        return WeightedSets(self.holdings["hidden"][rows], weights[rows], rows)


@dataclass
class _SharedArranger:
    """Hypotheses that give one seat the same arranger, so that each hand is arranged only once."""

    seat: int
    arranger: Record
    hypotheses: Array
    chance: float  # before anything is seen
    is_full: bool  # whether it is asked about every set
    full_lists: dict[int, _List] | None = None  # by style, kept for the next reading


class Reader:
    """One player's position, and what they assume of the table. All its roles must be compiled."""

    def __init__(
        self,
        view: View,
        situation: Situation,
        samples: int,
        workers: Workers,
        may_list: bool = True,
    ) -> None:
        """With `may_list` false, sets are always drawn, so that sampling can be checked."""
        self.view, self.position, self._workers = view, position_of(view), workers
        self.moves = np.array([move_index(view, group) for group in view.legal])
        declared = frozenset((seat - view.seat) % SEATS for seat in view.declared)
        self.opponents = assume(view.rules, situation.against, situation.play, declared)
        self.model = self.opponents.model
        laid = self.position.shown.sum(axis=1).tolist()
        seen = sum(laid) + sum(1 << card for card in view.hand)
        self._unseen = [card for card in view.rules.deck if not seen >> card & 1]
        self._sizes = {seat: view.rules.cards - laid[seat].bit_count() for seat in _OPPONENTS}
        self._arrangers = {
            seat: list(self._arrangers_of(seat, samples, may_list)) for seat in _OPPONENTS
        }
        self.weighs_every_set = all(each.is_full for each in chain(*self._arrangers.values()))

    def read(self, samples: int, key: int) -> Reading:
        """At most about `samples` deals. Readings with different keys are independent."""
        # The opponents who have laid most get the two lists, since fewest of their sets are likely.
        seats, rng = sorted(_OPPONENTS, key=self._sizes.__getitem__), generator(key)
        firsts, seconds = (self._drawn_lists(seat, samples, rng) for seat in seats[:2])
        pairs = self._pairs(firsts, seconds, seats[2], samples, rng)
        thirds = self._lists_with(seats[2], [some["left"] for some in pairs])
        for some, third in zip(pairs, thirds, strict=True):
            some["rows"][:, 2] = np.searchsorted(third.holdings["hidden"], some["left"])
            some["weight"] *= third.holdings["likelihood"][some["rows"][:, 2]]
        pairs, parts = thinned(pairs, [some["weight"] for some in pairs], samples, rng), []
        for hypothesis, some in enumerate(pairs):
            deals = np.empty(len(some), DEAL)
            deals["hypothesis"] = hypothesis
            deals["chance"], deals["inclusion"] = some["weight"], some["inclusion"]
            lists = firsts[hypothesis], seconds[hypothesis], thirds[hypothesis]
            for seat, listed, rows in zip(seats, lists, some["rows"].T, strict=True):
                deals["holdings"][:, seat - 1] = listed.holdings.take(rows)
                deals["set_inclusions"][:, seat - 1] = listed.inclusions[rows]
            parts.append(deals)
        deals = np.concatenate(parts)
        deals["chance"] /= deals["chance"].sum()
        deals["inclusion"] *= deals["set_inclusions"].prod(axis=1)
        for shared in chain(*self._arrangers.values()):
            # A random arranger's split of several hidden groups is sampled, so it is never listed.
            if shared.arranger["kind"] == records.RANDOM and self._sizes[shared.seat] > BIG:
                deals["inclusion"][np.isin(deals["hypothesis"], shared.hypotheses)] = 0
        return Reading(deals)

    def _arrangers_of(self, seat: int, samples: int, may_list: bool) -> Iterator[_SharedArranger]:
        numbers = self.model.styles["arranger"][self.model.hypotheses[:, seat]]
        all_sets = sum(map(self._set_count, _OPPONENTS))
        for number in np.unique(numbers):
            record, hypotheses = self.opponents.arrangers[number], np.flatnonzero(numbers == number)
            chance, is_slow = self.opponents.priors[hypotheses].sum(), record["kind"] in _SLOW_KINDS
            few = _VERY_FEW_SETS if is_slow and chance < 0.5 else _FEW_SETS
            bought = _ALL_SETS_A_SAMPLE * samples * chance / (_SLOWNESS if is_slow else 1)
            is_short = self._set_count(seat) <= _LONGEST_LIST_A_SAMPLE * samples
            is_full = may_list and (all_sets <= few or (all_sets <= bought and is_short))
            yield _SharedArranger(seat, record, hypotheses, chance, is_full)

    def _drawn_lists(self, seat: int, samples: int, rng: np.random.Generator) -> list[_List]:
        """The seat's list under each hypothesis. An unlikely arranger is asked about fewer sets."""
        count, (most, screened) = self._set_count(seat), self._effort(seat, samples)
        sets = self._sets(seat, rng.choice(count, min(screened, count), replace=False))
        promise, draws = self._promise(seat, sets), rng.random(len(sets))
        lists: dict[int, _List] = {}
        for shared in self._arrangers[seat]:
            wanted = max(most * math.sqrt(shared.chance), _FEWEST_SETS)
            inclusions = np.minimum(promise * wanted / promise.sum(), 1)
            kept = draws < inclusions
            lists |= self._weigh(shared, sets[kept], inclusions[kept] * len(sets) / count)
        return [lists[style] for style in self.model.hypotheses[:, seat]]

    def _pairs(
        self,
        firsts: list[_List],
        seconds: list[_List],
        third_seat: int,
        samples: int,
        rng: np.random.Generator,
    ) -> list[Array]:
        """For each hypothesis, the pairs of sets whose third set is to be weighed."""
        first_sets = list(map(_List.heaviest_first, firsts, self.opponents.priors))
        second_sets = list(map(_List.heaviest_first, seconds))
        unseen = sum(1 << card for card in self._unseen)
        most, screened = self._effort(third_seat, samples)
        if self.weighs_every_set:  # then a pair costs only a look-up
            return disjoint_pairs(first_sets, second_sets, unseen, _LOOK_UPS_A_SET * most, rng)
        pairs = disjoint_pairs(first_sets, second_sets, unseen, screened, rng)
        sizes = [some["weight"] * self._promise(third_seat, some["left"]) for some in pairs]
        return thinned(pairs, sizes, most, rng)

    def _lists_with(self, seat: int, needed: list[Array]) -> list[_List]:
        """For each hypothesis, a list in rising order that has the sets which it needs."""
        lists: dict[int, _List] = {}
        for shared in self._arrangers[seat]:
            sets = np.sort(np.concatenate([needed[at] for at in shared.hypotheses]))
            distinct = sets[np.diff(sets, prepend=-1) != 0]
            lists |= self._weigh(shared, distinct, np.ones(len(distinct)))
        return [lists[style] for style in self.model.hypotheses[:, seat]]

    def _weigh(self, shared: _SharedArranger, sets: Array, inclusions: Array) -> dict[int, _List]:
        """A list for each style that has the arranger: of these sets, or of all if it is full."""
        if shared.full_lists:
            return shared.full_lists
        if shared.is_full:
            sets = self._sets(shared.seat, np.arange(self._set_count(shared.seat)))
            inclusions = np.ones(len(sets))
        styles = np.unique(self.model.hypotheses[shared.hypotheses, shared.seat])
        weigh = partial(weigh_sets, self.model, self.position, shared.seat, shared.arranger, styles)
        parts = self._workers.map(weigh, np.array_split(sets, len(sets) // _CHUNK_SETS + 1))
        by_style = zip(styles.tolist(), np.hstack(list(parts)), strict=True)
        lists = {style: _List(holdings, inclusions) for style, holdings in by_style}
        if shared.is_full:
            shared.full_lists = lists
        return lists

    def _effort(self, seat: int, samples: int) -> tuple[int, int]:
        """How many of the seat's sets to arrange, and how many to screen for those."""
        has_laid = self._sizes[seat] < self.view.rules.cards
        arranged = max(samples * (_SETS_A_SAMPLE if has_laid else 1), _FEWEST_SETS)
        return arranged, arranged * (_SCREENED_A_SET if self._junk_laid(seat) else 1)

    def _promise(self, seat: int, sets: Array) -> Array:
        """A quick guess at how likely each set is, by which to screen them.

        The more melds a hand hides, the fewer ways it has to split its junk, and the likelier it is
        to have laid the very junk that it did.
        """
        promise: Array = (1.0 + 4 * self._junk_laid(seat)) ** meld_counts(sets)
        return promise

    def _junk_laid(self, seat: int) -> int:
        strengths = self.position.groups[seat] >> STRENGTH_SHIFT
        return int(np.count_nonzero((strengths > 0) & (strengths < weakest_melds(self.view.rules))))

    def _set_count(self, seat: int) -> int:
        return math.comb(len(self._unseen), self._sizes[seat])

    def _sets(self, seat: int, numbers: Array) -> Array:
        return numbered_sets(self._unseen, self._sizes[seat], numbers)
