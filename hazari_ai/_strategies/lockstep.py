"""Any strategies at many tables at once, on the engine's compiled state.

Kernels play until a strategy in Python must decide. It is then asked once for all the deals that
wait on it. A class with plain `arrange` or `play` is asked for the same batch, row by row.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from numpy.random import Generator

from hazari_ai._engine import matches
from hazari_ai._engine.arranging.arrange import arrange_hands, card_sets, pack_hands
from hazari_ai._engine.dealing import generator
from hazari_ai._engine.jit import Array, stack_records
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, STRENGTH_SHIFT
from hazari_ai._engine.playing import stepping
from hazari_ai._engine.tables import category_names, picks_of, tables_for
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import Deal, DealResult, seats_from
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View, take_turn
from hazari_ai._strategies.base import Speed, Strategy
from hazari_ai._strategies.baselines import STRONGEST_FIRST
from hazari_ai._strategies.seated import Seated
from hazari_ai._strategies.views import History, Views, group_of, opening_views, partition_of

BATCH_DEALS = 8192  # in step at once; their state then fits in the processor's cache
PLAIN_TABLES = 64  # at once, where each seat has an object of its own, which may be large

# Times some decisions, "arrange" or "play", by the style of that number.
Timing = Callable[[int, str, int], AbstractContextManager[object]]


@dataclass
class Seats:
    """Some styles, and the objects that stand for them. An owner numbers one seat at one table."""

    styles: Sequence[Strategy]
    timing: Timing = field(default=lambda *_: nullcontext())
    _objects: dict[tuple[int, int | None], Seated] = field(default_factory=dict)
    _generators: dict[tuple[int, int | None], tuple[int, Generator]] = field(default_factory=dict)

    @cached_property
    def players(self) -> tuple[Array, Array]:
        """Each style's player as a record, and whether it runs in Python instead."""
        in_python = np.array([each.player.speed < Speed.COMPILED for each in self.styles])
        roles = [
            each.player if each.player.speed is Speed.COMPILED else STRONGEST_FIRST
            for each in self.styles
        ]
        return stack_records([role.record for role in roles]), in_python

    def arrange(self, style: int, views: Views, owners: Array, keys: Array) -> tuple[Array, Array]:
        """Picks and packed groups, each [row, slot]."""
        role, tables = self.styles[style].arranger, tables_for(views.rules)
        if role.speed is Speed.COMPILED:
            return arrange_hands(tables, role.record, views._hands, views.place - 1, keys)
        if role.arranges_many:
            seated, rng = self._for_batch(style, keys)
            with self.timing(style, "arrange", len(views)):
                picks = seated.arrange_many(views, rng)
        else:
            picks = np.array(list(self._arrange_each(style, views, owners, keys)), np.uint16)
        return picks, pack_hands(tables, views._hands, picks)[0]

    def play(self, style: int, views: Views, owners: Array, keys: Array) -> Array:
        """The column that each row lays."""
        if not self.styles[style].player.plays_many:
            return np.array(list(self._play_each(style, views, owners, keys)))
        seated, rng = self._for_batch(style, keys)
        with self.timing(style, "play", len(views)):
            return seated.play_many(views, rng)

    def declares(self, style: int, view: View, owner: int) -> bool:
        role = self.styles[style].arranger
        if role.speed is Speed.COMPILED:
            return False
        return self._object(style, None if role.arranges_many else owner).declares(view)

    def _arrange_each(
        self, style: int, views: Views, owners: Array, keys: Array
    ) -> Iterator[list[int]]:
        for view, owner, key in zip(views, owners.tolist(), keys.tolist(), strict=True):
            seated, rng = self._for_seat(style, owner, key)
            with self.timing(style, "arrange", 1):
                partition = seated.arrange(view, rng)
            yield picks_of(view.hand, partition.groups)

    def _play_each(self, style: int, views: Views, owners: Array, keys: Array) -> Iterator[int]:
        for view, owner, key in zip(views, owners.tolist(), keys.tolist(), strict=True):
            seated, rng = self._for_seat(style, owner, key)
            with self.timing(style, "play", 1):
                group = seated.play(view, rng)
            yield BIG_SLOT if group.is_big else view.unplayed.index(group)

    def _object(self, style: int, owner: int | None) -> Seated:
        if (style, owner) not in self._objects:
            self._objects[style, owner] = Seated(self.styles[style])
        return self._objects[style, owner]

    def _for_seat(self, style: int, owner: int, key: int) -> tuple[Seated, Generator]:
        """A seat's generator lasts for one deal, so its play goes on where its arranging ended."""
        if self._generators.get((style, owner), (None,))[0] != key:
            self._generators[style, owner] = key, generator(key)
        return self._object(style, owner), self._generators[style, owner][1]

    def _for_batch(self, style: int, keys: Array) -> tuple[Seated, Generator]:
        """One object and one generator serve all of a style's batches."""
        if (style, None) not in self._generators:
            self._generators[style, None] = 0, generator(keys.sum())
        return self._object(style, None), self._generators[style, None][1]


@dataclass
class Lockstep:
    """One deal at each of many tables. Arrays are [deal], [deal, seat] or [deal, seat, slot]."""

    rules: Rules
    seats: Seats
    styles: Array  # the number of the style in each seat
    leaders: Array
    groups: Array  # packed
    cards: Array  # each group's, as a set; needed only by strategies in Python, and for `result`
    keys: Array  # for the compiled players' chance
    own_keys: Array  # for each seat's own chance, if it runs in Python
    totals: Array
    numbers: Array  # of the tables. A table that plays another deal keeps its seats' objects
    history: History | None = None  # by the table's number

    def __post_init__(self) -> None:
        self.declared = np.zeros(self.styles.shape, np.bool_)

    def arrange(self, style: int, hands: Array) -> None:
        """Have a style arrange `hands[deal, seat]` in every seat that it has."""
        deals, seats = np.nonzero(self.styles == style)
        if not len(deals):
            return
        own, opening = hands[deals, seats], (self.leaders[deals], self.totals[deals])
        views = opening_views(self.rules, own, seats, *opening, self._history_of(deals))
        picks, self.groups[deals, seats] = self.seats.arrange(
            style, views, *self._owners_and_keys(deals, seats)
        )
        self.cards[deals, seats] = card_sets(tables_for(self.rules), own, picks)

    def ask_for_declarations(self) -> None:
        """Compiled arrangers never declare All-Indi. The others are asked in the order of play."""
        in_python = np.array([each.arranger.speed < Speed.COMPILED for each in self.seats.styles])
        if not self.rules.all_indi or not in_python.any():
            return
        (small, big), strengths = category_names(self.rules), self.groups >> STRENGTH_SHIFT
        is_indi = (small == "indi")[strengths[..., 0]] & (big == "indi")[strengths[..., BIG_SLOT]]
        may_declare = is_indi & in_python[self.styles]
        for at in np.flatnonzero(may_declare.any(axis=1)).tolist():
            deal = self._plain_deal(at)
            openings = [self._opening_view(at, seat, deal) for seat in range(SEATS)]
            while deal.next_to_declare is not None:
                take_turn(deal, openings, lambda view: view.legal[0], partial(self._declares, at))
            self.declared[at, deal.declared] = True

    def play(self) -> None:
        tables, players = tables_for(self.rules), (*self.seats.players, self.styles)
        self.deals = stepping.start_deals(tables, self.groups, self.leaders)
        moves = np.full(len(self.deals), stepping.NO_MOVE)
        while (
            waiting := stepping.advance(tables, players, self.deals, self.keys, moves)
        ).max() >= 0:
            for style in np.flatnonzero(self.seats.players[1]).tolist():
                if len(deals := np.flatnonzero(waiting == style)):
                    moves[deals] = self._ask_for_moves(style, deals)

    @property
    def scores(self) -> Array:
        rows = np.zeros(len(self.deals), matches.ROW)
        matches.record_round(tables_for(self.rules), self.deals, self.groups, self.declared, rows)
        return rows["scores"].copy()

    def result(self, at: int) -> DealResult:
        """One finished deal, replayed under the plain rules."""
        deal = self._plain_deal(at)
        for seat in seats_from(deal.leader):
            if self.declared[at, seat]:
                deal.declare(seat)
        for slot in self.deals[at]["log"][: self.deals[at]["moves"]].tolist():
            deal.lay(group_of(int(self.cards[at, deal.turn, slot])))
        return deal.result()

    def _ask_for_moves(self, style: int, deals: Array) -> Array:
        seen, table = np.zeros(len(deals), stepping.SEAT_VIEW), (self.cards, self.totals)
        stepping.show_movers(
            tables_for(self.rules), self.deals, (*table, self.declared), deals, seen
        )
        views = Views(self.rules, seen, self._history_of(deals))
        return self.seats.play(style, views, *self._owners_and_keys(deals, seen["seat"]))

    def _owners_and_keys(self, deals: Array, seats: Array) -> tuple[Array, Array]:
        return self.numbers[deals] * SEATS + seats, self.own_keys[deals, seats]

    def _history_of(self, deals: Array) -> History | None:
        history, numbers = self.history, self.numbers[deals]
        return history and (lambda row: history(int(numbers[row])))

    def _plain_deal(self, at: int) -> Deal:
        partitions = [partition_of(each, self.rules) for each in self.cards[at].tolist()]
        return Deal(partitions, int(self.leaders[at]), self.rules)

    def _opening_view(self, at: int, seat: int, deal: Deal) -> View:
        totals = tuple(self.totals[at].tolist())
        history = self.history(int(self.numbers[at])) if self.history else ()
        return View(self.rules, deal.partitions[seat].hand, seat, deal.leader, totals, history)

    def _declares(self, at: int, view: View) -> bool:
        owner = int(self.numbers[at]) * SEATS + view.seat
        return self.seats.declares(int(self.styles[at, view.seat]), view, owner)


@dataclass(frozen=True)
class Dealt:
    """Deals that belong to no match, with hands and partitions [deal, seat, …]."""

    hands: Array
    picks: Array
    groups: Array
    leaders: Array
    keys: Array
    own_keys: Array


def play_alone(
    rules: Rules,
    styles: Sequence[Strategy],
    seated: Array,
    dealt: Dealt,
    totals: Sequence[int] | None = None,
) -> Iterator[Lockstep]:
    """Play each deal with fresh objects, batch by batch. `seated[deal, seat]` numbers a style.

    An object that plays from the notes that it took while arranging arranges its hand again.
    """
    is_plain = any(each.playing_speed < Speed.BATCHED for each in styles)
    size = PLAIN_TABLES if is_plain else BATCH_DEALS
    for rows in (slice(first, first + size) for first in range(0, len(seated), size)):
        hands, count = dealt.hands[rows], len(seated[rows])
        cards = card_sets(
            tables_for(rules), hands.reshape(-1, rules.cards), dealt.picks[rows].reshape(-1, SLOTS)
        )
        lockstep = Lockstep(
            rules,
            Seats(styles),
            np.ascontiguousarray(seated[rows], np.int64),
            dealt.leaders[rows],
            dealt.groups[rows].copy(),
            cards.reshape(count, SEATS, SLOTS),
            dealt.keys[rows],
            dealt.own_keys[rows],
            np.tile(np.array(totals or (0,) * SEATS, np.int64), (count, 1)),
            np.arange(count),
        )
        for number, style in enumerate(styles):
            if style.keeps_notes:
                lockstep.arrange(number, hands)
        lockstep.play()
        yield lockstep


def arrange_alone(style: Strategy, views: Views, keys: Array) -> tuple[Array, Array]:
    """Picks and packed groups [row, slot]. A plain class gets a fresh object for each hand."""
    size = BATCH_DEALS if style.arranging_speed >= Speed.BATCHED else PLAIN_TABLES
    parts = [
        Seats([style]).arrange(0, views._take(rows), rows, keys[rows])
        for rows in np.array_split(np.arange(len(views)), -(-len(views) // size))
    ]
    picks, groups = zip(*parts, strict=True)
    return np.concatenate(picks), np.concatenate(groups)
