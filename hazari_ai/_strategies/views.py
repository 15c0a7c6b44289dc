"""The views of many players at once, as arrays with a row for each decision."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from hazari_ai._engine.jit import Array, Record
from hazari_ai._engine.observations import observe_laying
from hazari_ai._engine.packing import BIG_SLOT, SLOT_SHIFT, SLOTS, STRENGTH_SHIFT, UNIT, UNITS_MASK
from hazari_ai._engine.playing.stepping import SEAT_VIEW
from hazari_ai._engine.tables import category_names, pack_partition, percentiles
from hazari_ai._game.cards import BIG, DECK, SEATS, Group, Hand
from hazari_ai._game.deal import DealResult, Trick
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View

History = Callable[[int], tuple[DealResult, ...]]  # a match's earlier deals, by its row
NO_CARD = -1


class GroupArrays:
    """Packed groups as the arrays that users read. Each is built only if it is read."""

    def __init__(self, rules: Rules, packed: Array, is_big: Array) -> None:
        self.rules, self._packed, self._is_big = rules, packed, is_big

    def __len__(self) -> int:
        return len(self._packed)

    @cached_property
    def strengths(self) -> Array:
        """From 1 up, among groups of the same size. `hz.strength` is on another scale."""
        return (self._packed >> STRENGTH_SHIFT).astype(np.int64)

    @cached_property
    def points(self) -> Array:
        """The points of each group's cards."""
        return ((self._packed & UNITS_MASK) * UNIT).astype(np.int64)

    @cached_property
    def percentiles(self) -> Array:
        """Each group's chance to beat a random group of its size, a tie counting a half."""
        return self._by_strength(*percentiles(self.rules))

    @cached_property
    def categories(self) -> Array:
        """Names such as `"troy"`."""
        return self._by_strength(*category_names(self.rules))

    def _by_strength(self, small: Array, big: Array) -> Array:
        rows = (self._packed >> STRENGTH_SHIFT) + self._is_big * len(small)
        described: Array = np.concatenate([small, big])[rows]
        return described


class Views(GroupArrays):
    """What `arrange_many` and `play_many` get: a row for each player who is to decide.

    A card is a number, as `hz.Card` counts them, and -1 is no card. The small groups still in hand
    fill the columns from 0, the strongest first, and column 3 is the big group. An empty column
    holds 0, or "" in `categories`. `views[row]` is that row as a plain `View`.
    """

    def __init__(
        self, rules: Rules, seen: Array, history: History | None = None, hands: Array | None = None
    ) -> None:
        super().__init__(rules, seen["held"], np.arange(SLOTS) == BIG_SLOT)
        self._seen, self._history = seen, history
        self._is_arranging = hands is not None
        if hands is not None:
            self._hands = hands

    def __iter__(self) -> Iterator[View]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, row: int) -> View:
        seat, leader, totals, declared = (each[row] for each in self._plain_openings)
        history: Any = partial(self._history, row) if self._history else ()
        opening = (self.rules, Hand(self._hands[row]), seat, leader, tuple(totals), history)
        if self._is_arranging:
            return View(*opening)
        own, laid, winners = (each[row] for each in self._plain_plays)
        groups = [group_of(cards) for cards in laid if cards]
        tricks = tuple(
            Trick([leader, *winners][at], tuple(groups[at * SEATS :][:SEATS]), winners[at])
            for at in range(len(groups) // SEATS)
        )
        in_turn = ((leader + turn) % SEATS for turn in range(SEATS))
        return View(
            *opening,
            partition_of(own, self.rules),
            tuple(each for each in in_turn if declared[each]),
            tricks,
            tuple(groups[SEATS * len(tricks) :]),
        )

    @cached_property
    def hands(self) -> Array:
        """[n, cards]: the cards dealt, sorted."""
        return self._hands.astype(np.int64)

    @cached_property
    def seat(self) -> Array:
        return self._seen["seat"].astype(np.int64)

    @cached_property
    def leader(self) -> Array:
        """[n]: the seat that leads the deal's first trick."""
        return self._seen["leader"].astype(np.int64)

    @cached_property
    def place(self) -> Array:
        """[n]: the player's place in the first trick, from 1."""
        place: Array = (self._seen["seat"] - self._seen["leader"]).astype(np.int64) % SEATS + 1
        return place

    @cached_property
    def totals(self) -> Array:
        """[n, seat]: the totals before this deal."""
        return self._seen["totals"].astype(np.int64)

    @cached_property
    def history(self) -> list[tuple[DealResult, ...]]:
        """For each row, the match's earlier deals. These are plain objects, and so slow to make."""
        return [self._history(row) if self._history else () for row in range(len(self))]

    @cached_property
    def declared(self) -> Array:
        """[n, seat]: who has declared All-Indi."""
        return self._flags("declared")

    @cached_property
    def unseen(self) -> Array:
        """[n, 52]: whether each card is still in another player's hand."""
        unseen = ~_as_flags(self._seen["laid"].sum(axis=1))
        np.put_along_axis(unseen, self._hands.astype(np.int64), False, axis=1)
        unseen[:, len(self.rules.deck) :] = False
        return unseen

    @cached_property
    def turn(self) -> Array:
        """[n]: how many groups the trick under way holds, so 0 for its leader."""
        return self._seen["moves"].astype(np.int64) % SEATS

    @cached_property
    def legal(self) -> Array:
        """[n, column]: which groups may be laid."""
        return self._flags("legal")

    @cached_property
    def would_take(self) -> Array:
        """[n, column]: which legal groups would take the trick as it stands."""
        return self._flags("would_take")

    @cached_property
    def partition(self) -> Array:
        """[n, cards]: the group of each card of `hands`, as `arrange_many` gives it."""
        is_in = self._seen["partition"][:, None, :] >> self._hands[:, :, None] & 1
        groups: Array = is_in.argmax(axis=2)
        return groups

    @cached_property
    def unplayed(self) -> Array:
        """[n, column, 4]: the cards of the groups still in hand."""
        cards = np.take_along_axis(self._seen["partition"], self._slots, axis=1)
        return _as_cards(cards * (self._seen["held"] > 0), BIG)

    @cached_property
    def table(self) -> Array:
        """[n, turn, 4]: the cards of the trick under way, in the order laid."""
        by_trick = self._seen["laid"].reshape(-1, SLOTS, SEATS)
        return _as_cards(by_trick[np.arange(len(self)), self._seen["moves"] // SEATS], BIG)

    @cached_property
    def tricks(self) -> Array:
        """[n, trick, turn, 4]: the cards of the finished tricks, in the order laid."""
        by_trick = self._seen["laid"].reshape(-1, SLOTS, SEATS)
        return _as_cards(by_trick * self._is_finished[:, :, None], BIG)

    @cached_property
    def winners(self) -> Array:
        """[n, trick]: the seat that took each finished trick, and -1 for the others."""
        return np.where(self._is_finished, self._seen["winners"], -1).astype(np.int64)

    @cached_property
    def observations(self) -> dict[str, Array]:
        """For `play_many`: "observation" and "action_mask", as the environments give them."""
        seen, seat = self._seen, self._seen["seat"][:, None]
        is_in_slot = (self._slots[:, :, None] == np.arange(SLOTS)) & (seen["held"] > 0)[:, :, None]
        from_viewer = (seat + np.arange(SEATS)) % SEATS
        return observe_laying(
            groups=seen["partition"] * is_in_slot.any(axis=1),
            legal=(is_in_slot & self._flags("legal")[:, :, None]).any(axis=1),
            would_take=(is_in_slot & self._flags("would_take")[:, :, None]).any(axis=1),
            laid=seen["laid"],
            leader=(seen["leader"] - seen["seat"]) % SEATS,
            winners=(seen["winners"] - seat) % SEATS,
            declared=np.take_along_axis(seen["declared"], from_viewer, axis=1),
            totals=np.take_along_axis(seen["totals"], from_viewer, axis=1),
            target=self.rules.target,
        )

    @cached_property
    def slots(self) -> Array:
        """[n, column]: each group's fixed slot in the partition, or -1 for an empty column."""
        return np.where(self._seen["held"] > 0, self._slots, -1)

    @cached_property
    def _hands(self) -> Array:
        return _as_cards(self._seen["partition"].sum(axis=1), self.rules.cards)

    @property
    def _slots(self) -> Array:
        return self._packed.astype(np.int64) >> SLOT_SHIFT & 3

    @property
    def _is_finished(self) -> Array:
        finished: Array = np.arange(SLOTS) < self._seen["moves"][:, None] // SEATS
        return finished

    @cached_property
    def _plain_openings(self) -> list[Any]:
        return [self._seen[name].tolist() for name in ("seat", "leader", "totals", "declared")]

    @cached_property
    def _plain_plays(self) -> list[Any]:
        return [self._seen[name].tolist() for name in ("partition", "laid", "winners")]

    def _flags(self, name: str) -> Array:
        return self._seen[name].astype(np.bool_)

    def _take(self, rows: Array) -> Views:
        history = self._history
        hands = self._hands[rows] if self._is_arranging else None
        taken = history and (lambda row: history(int(rows[row])))
        return Views(self.rules, self._seen[rows], taken, hands)


def opening_views(
    rules: Rules,
    hands: Array,
    seats: Array,
    leaders: Array,
    totals: Array,
    history: History | None = None,
) -> Views:
    """The views of players who are to arrange these hands."""
    seen = np.zeros(len(hands), SEAT_VIEW)
    seen["seat"], seen["leader"], seen["totals"] = seats, leaders, totals
    return Views(rules, seen, history, hands)


def as_batch(views: Sequence[View]) -> Views:
    """Plain views as a batch. All of them are to arrange, or all are to lay a group."""
    seen = np.zeros(len(views), SEAT_VIEW)
    for view, row in zip(views, seen, strict=True):
        row["seat"], row["leader"], row["totals"] = view.seat, view.leader, view.totals
        row["declared"][list(view.declared)] = True
        if view.partition is not None:
            _show_play(view, view.partition, row)
    hands = None if views[0].partition else np.array([view.hand for view in views])
    return Views(views[0].rules, seen, lambda row: views[row].history, hands)


def _show_play(view: View, partition: Partition, row: Record) -> None:
    laid = [*(group for trick in view.tricks for group in trick.groups), *view.table]
    row["moves"], row["laid"][: len(laid)] = len(laid), [_card_set(each) for each in laid]
    row["winners"][: len(view.tricks)] = [trick.winner for trick in view.tricks]
    packed = pack_partition(partition)
    for number, group in enumerate(partition):
        slot = BIG_SLOT if group.is_big else number
        row["partition"][slot] = _card_set(group)
        if group in view.unplayed:
            column = BIG_SLOT if group.is_big else view.unplayed.index(group)
            row["held"][column] = packed[slot] | slot << SLOT_SHIFT
            row["legal"][column] = group in view.legal
            row["would_take"][column] = group in view.legal and view.would_take(group)


def _card_set(group: Group) -> int:
    return sum(1 << card for card in group)


@lru_cache(maxsize=1 << 15)
def group_of(cards: int) -> Group:
    """The group of a set of cards, which has a bit for each."""
    return Group(card for card in DECK if cards >> card & 1)


def partition_of(by_slot: list[int], rules: Rules) -> Partition:
    return Partition(tuple(group_of(cards) for cards in by_slot if cards), rules)


def _as_flags(sets: Array) -> Array:
    """[…, card]: whether each set holds the card."""
    as_bytes = np.ascontiguousarray(sets, "<i8")[..., None].view(np.uint8)
    return np.unpackbits(as_bytes, axis=-1, count=len(DECK), bitorder="little").view(np.bool_)


def _as_cards(sets: Array, size: int) -> Array:
    """[…, size]: each set's cards in order, and then NO_CARD."""
    cards = np.empty((*sets.shape, size), np.int64)
    for at in range(size):
        lowest = sets & -sets
        cards[..., at] = np.frexp(lowest)[1] + NO_CARD  # The exponent of 0 is 0, and of 1 is 1.
        sets = sets ^ lowest
    return cards
