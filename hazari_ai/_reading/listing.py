"""The exact reading: listing the likely deals of the unseen cards.

Each opponent has a list of the sets of cards that it may hide, each with its likelihood. Two
opponents' sets settle the third's, so a deal is a pair of disjoint sets. To save arranging, a list
first leaves out the sets that need an error, or all its sets if they are too many. One of those is
weighed only if two likely sets of the other opponents leave just those cards.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from hazari_ai._base.running import Workers
from hazari_ai._engine.arranging import records
from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._engine.playing.position import Position
from hazari_ai._engine.reading import listing
from hazari_ai._engine.reading.likelihood import HOLDING, TableModel
from hazari_ai._engine.reading.ruling_out import ruled_out
from hazari_ai._game.cards import SEATS

_OPPONENTS = range(1, SEATS)
_LEAST_LIKELY = 1e-5  # a listing leaves out deals below this share of the likeliest one's weight
_FEW_SETS = 20_000  # are always listed; 6 of 18 cards make 18,564
_MANY_SETS = 60_000  # are listed if few of them need arranging; 6 of 21 cards make 54,264
_MOST_PAIRS, _MOST_DEALS = 2_000_000, 200_000
_MOST_LATE = 40_000  # sets that were put off and are weighed after all, for each arranger
_CRAMPED = 0.1  # for want of room, a listing may stop at this share instead
_FIRST_BAR, _FALL = 0.02, 2e-3  # the least weight that is listed at first, and its factor a step
_LOWEST_BAR = 1e-200
_CHUNK_SETS = 1024
_RARE_ERROR = 0.1  # sets that need an error are put off only if errors are rarer than this
_ONE_ERROR = 2e-3  # about the most that such a set's likelihood can then be
# Sets that were put off are safe to leave out if the likeliest deal is at least this likely: by
# one error at most, or by none if an opponent has no list of its own.
_SURE_WITH_LISTS, _SURE_WITHOUT = 1e-5, 1e-2


@dataclass
class _List:
    """The sets of one seat that one arranger has been asked about, in rising order."""

    seat: int
    arranger: int
    styles: list[int]  # those that use this arranger
    bound: float = 0.0  # on the likelihood of any set that has not been weighed
    holdings: dict[int, Array] = field(default_factory=dict)  # by style


def list_deals(
    model: TableModel,
    position: Position,
    unseen: Sequence[int],
    hidden: Sequence[int],
    workers: Workers,
) -> list[Array] | None:
    """For each hypothesis, holdings [deal, opponent]. None if there are too many to list."""
    counts = sorted(math.comb(len(unseen), size) for size in hidden[1:])
    # A random arranger's hidden groups could be any, unless it has only one left.
    if counts[1] > _MANY_SETS or (max(hidden) > 4 and records.RANDOM in model.arrangers["kind"]):
        return None
    lister = partial(_Lister, model, position, unseen, hidden, workers)
    if counts[2] > _FEW_SETS:
        quick = lister(puts_off=True)
        return quick.deals(_SURE_WITHOUT) if quick.is_quick else None
    return lister(puts_off=True).deals(_SURE_WITH_LISTS) or lister(puts_off=False).deals(0)


class _Lister:
    """One attempt at a listing. `hidden` counts each seat's hidden cards."""

    def __init__(
        self,
        model: TableModel,
        position: Position,
        unseen: Sequence[int],
        hidden: Sequence[int],
        workers: Workers,
        puts_off: bool,
    ) -> None:
        self.model, self.position, self.workers = model, position, workers
        self.unseen, self.hidden = unseen, hidden
        self.every_card = sum(1 << card for card in unseen)
        self.room_for_late = [_MOST_LATE] * len(model.arrangers)
        self.lists: dict[tuple[int, int], _List] = {}  # by seat and arranger
        for seat in _OPPONENTS:
            for style in np.unique(model.hypotheses[:, seat]).tolist():
                key = seat, int(model.styles[style]["arranger"])
                self.lists.setdefault(key, _List(*key, [])).styles.append(style)
        for each in self.lists.values():
            each.holdings = {style: np.empty(0, HOLDING) for style in each.styles}
            each.bound = self._bound(each) if puts_off else 0.0

    @property
    def is_quick(self) -> bool:
        """Whether few sets need arranging: all are put off, or go to `greedy`, which is quick."""
        kinds = self.model.arrangers["kind"]
        return all(
            each.bound or kinds[each.arranger] == records.GREEDY for each in self.lists.values()
        )

    def deals(self, sure: float) -> list[Array] | None:
        """The deals of each hypothesis, unless even the likeliest is below `sure`."""
        for each in self.lists.values():
            if each.bound < 1:
                sets = listing.hidden_sets(self.unseen, self.hidden[each.seat])
                self._add(each, sets, rules_out=each.bound > 0)
        sure *= any(each.bound for each in self.lists.values())
        # The bar falls by steps, since how far it must fall depends on the likeliest deal.
        bar, best = float(self.model.priors.max()) * _FIRST_BAR, 0.0
        found, reached = None, bar
        while (deals := self._deals_above(bar)) is not None:
            found, reached = deals, bar
            best = max(each.max(initial=0) for each in weights_of(self.model, deals))
            if bar <= best * _LEAST_LIKELY or max(best, bar) < sure or bar < _LOWEST_BAR:
                break
            bar = max(best * _LEAST_LIKELY, bar * _FALL)
        return found if best > sure and reached <= best * _CRAMPED else None

    def _bound(self, of: _List) -> float:
        """1 if all the list's sets are put off, less if those that need an error are, or else 0."""
        if math.comb(len(self.unseen), self.hidden[of.seat]) > _MANY_SETS:
            return 1.0
        styles, kind = self.model.styles[of.styles], self.model.arrangers[of.arranger]["kind"]
        adds_values = (
            kind in (records.VALUED, records.LEARNT) and not self.model.tables["big_weakest"]
        )
        hides_two_small = self.hidden[of.seat] == 6 and self.position.shown[of.seat, BIG_SLOT]
        errs_rarely = (styles["swap"] + styles["resplit"]).max() < _RARE_ERROR
        return _ONE_ERROR if adds_values and hides_two_small and errs_rarely else 0.0

    def _deals_above(self, bar: float) -> list[Array] | None:
        found, room = [], _MOST_DEALS
        for styles, prior in zip(self.model.hypotheses.tolist(), self.model.priors, strict=True):
            if not self._weigh_late(styles, bar / prior):
                return None
            holdings = [self._holdings(seat, styles) for seat in _OPPONENTS]
            if (deals := _joined(holdings, self.every_card, bar / prior, room)) is None:
                return None
            found.append(deals)
            room -= len(deals)
        return found

    def _list(self, seat: int, styles: Sequence[int]) -> _List:
        return self.lists[seat, int(self.model.styles[styles[seat]]["arranger"])]

    def _holdings(self, seat: int, styles: Sequence[int]) -> Array:
        return self._list(seat, styles).holdings[styles[seat]]

    def _weigh_late(self, styles: Sequence[int], bar: float) -> bool:
        """Weigh the sets put off that could be in a deal above the bar. False if too many."""
        lists = [self._list(seat, styles) for seat in _OPPONENTS]
        for each in sorted(lists, key=lambda each: -each.bound):
            if each.bound <= bar:
                break
            one, other = (self._holdings(seat, styles) for seat in _OPPONENTS if seat != each.seat)
            if (paired := _paired(one, other, self.every_card, bar / each.bound)) is None:
                return False
            wanted = _not_among(paired[1], self._holdings(each.seat, styles)["hidden"])
            self.room_for_late[each.arranger] -= len(wanted)
            if self.room_for_late[each.arranger] < 0:
                return False
            self._add(each, wanted, rules_out=False)
        return True

    def _add(self, to: _List, sets: Array, rules_out: bool) -> None:
        if not len(sets):
            return
        chunks = np.array_split(sets, -(-len(sets) // _CHUNK_SETS))
        parts = self.workers.map(partial(self._weigh, to, rules_out), chunks)
        for style, new in zip(to.styles, zip(*parts, strict=True), strict=True):
            holdings = np.concatenate([to.holdings[style], *new])
            to.holdings[style] = holdings.take(np.argsort(holdings["hidden"], kind="stable"))

    def _weigh(self, of: _List, rules_out: bool, sets: Array) -> list[Array]:
        """Holdings for each of the list's styles, which all arrange alike."""
        model, position, arranger = self.model, self.position, self.model.arrangers[of.arranger]
        if rules_out:
            sets = sets[~ruled_out(model.tables, arranger, position, of.seat, sets)]
        hands = listing.hands_with(position, of.seat, sets, int(model.tables["cards"]))
        places = np.full(len(sets), (of.seat - position.leader) % SEATS)
        picks, _ = arrange_hands(model.tables, arranger, hands, places, sets)
        return [
            listing.weigh_sets(model, position, of.seat, style, sets, picks) for style in of.styles
        ]


def weights_of(model: TableModel, deals: Sequence[Array]) -> list[Array]:
    """For each hypothesis, its prior times the likelihood of each of its deals."""
    weighed = zip(model.priors, deals, strict=True)
    return [prior * each["likelihood"].prod(axis=1) for prior, each in weighed]


def _paired(one: Array, other: Array, every_card: int, bar: float) -> tuple[Array, Array] | None:
    """Two seats' disjoint pairs of holdings above the bar, and the cards that each pair leaves."""
    if (pairs := listing.disjoint_pairs(one, other, bar, _MOST_PAIRS)) is None:
        return None
    return pairs, every_card ^ one["hidden"][pairs[0]] ^ other["hidden"][pairs[1]]


def _not_among(sets: Array, known: Array) -> Array:
    """Like `np.setdiff1d`, which hashes and is several times slower on many repeats."""
    sets = np.sort(sets)
    distinct: Array = sets[np.diff(sets, prepend=-1) != 0]
    return distinct[~np.isin(distinct, known, assume_unique=True)]


def _joined(holdings: Sequence[Array], every_card: int, bar: float, room: int) -> Array | None:
    """[deal, opponent]: the deals of three lists above the bar. None if they exceed the room."""
    first, second, third = holdings
    if not len(third):
        return np.empty((0, len(holdings)), HOLDING)
    if (paired := _paired(first, second, every_card, bar / third["likelihood"].max())) is None:
        return None
    pairs, left = paired
    rows = np.vstack([pairs, np.searchsorted(third["hidden"], left).clip(max=len(third) - 1)])
    likelihoods = math.prod(each["likelihood"][at] for each, at in zip(holdings, rows, strict=True))
    rows = rows[:, (likelihoods > bar) & (third["hidden"][rows[2]] == left)]
    if rows.shape[1] > room:
        return None
    return np.column_stack([each.take(at) for each, at in zip(holdings, rows, strict=True)])
