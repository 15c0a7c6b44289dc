"""Playing the matches of some blocks all at once: each round plays the next deal of every match.

Compiled arrangers look at neither totals nor earlier deals, so such an entrant arranges each hand
once, however many tables it sits at.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import NamedTuple

import numpy as np

from hazari_ai._arena.plan import CardSupply, Plan, TableSet
from hazari_ai._arena.raw import groups_of
from hazari_ai._engine import matches
from hazari_ai._engine.arranging.arrange import arrange_hands, card_sets
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import SLOTS
from hazari_ai._engine.playing import stepping
from hazari_ai._engine.tables import tables_for
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import DealResult
from hazari_ai._strategies.base import Speed
from hazari_ai._strategies.lockstep import BATCH_DEALS, PLAIN_TABLES, Lockstep, Seats
from hazari_ai._strategies.registry import LEVELS

_TIMED_DEALS = 256

# The first plain decision in a process may load or compile kernels, so it is not timed.
_warm: set[tuple[str, str]] = set()


class Clock(Counter[tuple[str, str, str]]):
    """The "decisions" that were timed and their "nanoseconds", by strategy and kind of decision."""

    @contextmanager
    def timing(self, strategy: str, kind: str, decisions: int) -> Iterator[None]:
        start = perf_counter()
        yield
        self[strategy, kind, "nanoseconds"] += round(1e9 * (perf_counter() - start))
        self[strategy, kind, "decisions"] += decisions


def play_blocks(
    plan: Plan, table_set: TableSet, blocks: range, clock: Clock, raw: bool
) -> Iterator[tuple[Array, Array]]:
    """Round by round, a row for each match still going, and if `raw` that deal's GROUP records.

    The rows count blocks from `blocks.start`. Where the blocks are only part of a range that must
    be played together, all of it is played and the rest is dropped.
    """
    whole = plan.played_with(blocks.start) if plan.has_batches else blocks
    for together in _in_step(table_set, len(whole)):
        played = _Matches(table_set, plan.cards, whole, together, clock, is_recorded=raw)
        for rows in played.rounds():
            groups = np.empty((len(rows), 0))
            if raw:
                groups = np.concatenate([groups_of(each) for each in played.history.rounds[-1]])
            if whole != blocks:
                block = rows["block"] - (blocks.start - whole.start)
                wanted = np.flatnonzero((block >= 0) & (block < len(blocks)))
                rows, groups = rows.take(wanted), groups[wanted]
                rows["block"] = block[wanted]
            yield rows, groups


def replay(plan: Plan, match: int) -> MatchRecord:
    """Play one match of a plan again, by its number. A single deal counts as a match."""
    table_set, seating, block = plan.locate(match)
    blocks = plan.played_with(block)
    number = (block - blocks.start) * len(table_set.seatings) + seating
    together = np.array([number])
    if plan.has_batches:  # A batch class must be asked for the very same batches again.
        together = next(each for each in _in_step(table_set, len(blocks)) if number in each)
    played = _Matches(table_set, plan.cards, blocks, together, Clock(), is_recorded=True)
    steps = sum(1 for _ in played.rounds())
    names = tuple(entrant.label for entrant in table_set.seated(seating))
    first_dealer = int(plan.cards.first_dealers(np.array([block]))[0])
    deals = played.history.before(steps, number)
    return MatchRecord(table_set.rules, names, plan.cards.seed, first_dealer, deals, levels=LEVELS)


def _in_step(table_set: TableSet, blocks: int) -> Iterator[Array]:
    """The numbers of the matches that are played together. They count block by block."""
    in_bulk = np.tile(table_set.speeds >= Speed.BATCHED, blocks)
    if in_bulk.any():
        yield np.flatnonzero(in_bulk)
    plain = np.flatnonzero(~in_bulk)
    yield from (plain[first : first + PLAIN_TABLES] for first in range(0, len(plain), PLAIN_TABLES))


@dataclass
class _History:
    """Finished deals, which become plain objects only for a strategy that looks at them."""

    rounds: list[list[Lockstep]] = field(default_factory=list)
    _made: dict[int, list[DealResult]] = field(default_factory=dict)

    def before(self, step: int, match: int) -> tuple[DealResult, ...]:
        made = self._made.setdefault(match, [])
        for batches in self.rounds[len(made) : step]:
            for batch in batches:
                at = int(np.searchsorted(batch.numbers, match))
                if at < len(batch.numbers) and batch.numbers[at] == match:
                    made.append(batch.result(at))
        return tuple(made[:step])


class _Round(NamedTuple):
    """One round's deals. The first two are by block, and the rest by [entrant, seat, block]."""

    keys: Array
    hands: Array
    groups: Array
    cards: Array
    own_keys: Array


class _Matches:
    """Matches that are played in step. `numbers` says which, out of those of the blocks."""

    def __init__(
        self,
        table_set: TableSet,
        cards: CardSupply,
        blocks: range,
        numbers: Array,
        clock: Clock,
        is_recorded: bool = False,
    ) -> None:
        self.table_set, self.cards, self.clock = table_set, cards, clock
        self.rules = table_set.rules
        self.blocks, self.numbers = np.arange(blocks.start, blocks.stop), numbers
        self.tables, self.history = tables_for(self.rules), _History()
        # Unless a strategy is in Python or the cards are recorded, only strengths are needed.
        self.is_watched = is_recorded or table_set.speed < Speed.COMPILED
        watched = len(blocks) * len(table_set.seatings) if self.is_watched else 0
        self.totals = np.zeros((watched, SEATS), int)
        self.shape = (len(table_set.entrants), SEATS, len(blocks))
        self._draw_styles()

    def _draw_styles(self) -> None:
        """List the entrants' styles, and number the one that plays for each [entrant, block]."""
        entrants, keys = self.table_set.entrants, self.cards.match_keys(self.blocks)
        self.labels = [each.label for each in entrants for _ in each.strategy.styles]
        firsts = np.cumsum([0, *(len(each.strategy.styles) for each in entrants)])
        self.drawn = np.array([each.strategy.draw(keys) for each in entrants]) + firsts[:-1, None]
        styles = [style for each in entrants for style in each.strategy.styles]
        self.seats = Seats(styles, self._time)

    def rounds(self) -> Iterator[Array]:
        rows = self._first_rows()
        standings = np.zeros((len(self.blocks), len(self.table_set.seatings)), matches.MATCH_SCORE)
        dealer_step = 1 if self.rules.dealer_moves == "with-play" else -1
        for step in range(self.cards.most_deals):
            self._play_round(rows, step)
            if self.cards.whole_matches:
                matches.score_round(self.rules, standings, rows)
            if self.is_watched:
                counted = np.where(rows["is_tie_break"][:, None], 0, rows["scores"])
                self.totals[self._numbers_of(rows)] += counted
            if step == self.cards.most_deals - 1:
                rows["is_last"] = True
            yield rows
            rows = rows.take(np.flatnonzero(~rows["is_last"]))
            if not len(rows):
                return
            rows["step"] += 1
            rows["leader"] = (rows["leader"] + dealer_step) % SEATS

    def _first_rows(self) -> Array:
        rows = np.zeros(len(self.numbers), matches.ROW)
        rows["block"], rows["seating"] = np.divmod(self.numbers, len(self.table_set.seatings))
        rows["leader"] = ((self.cards.first_dealers(self.blocks) + 1) % SEATS)[rows["block"]]
        rows["winner"] = matches.NOBODY
        return rows

    def _numbers_of(self, rows: Array) -> Array:
        first = rows["block"].astype(np.int64) * len(self.table_set.seatings)
        numbers: Array = first + rows["seating"]
        return numbers

    def _play_round(self, rows: Array, step: int) -> None:
        dealt, batches = self._deal(rows, step), []
        for first in range(0, len(rows), BATCH_DEALS):
            part = rows[first : first + BATCH_DEALS]
            batch = self._seat(part, dealt, step)
            for number, style in enumerate(self.seats.styles):
                if style.arranger.speed < Speed.COMPILED:
                    batch.arrange(number, dealt.hands[part["block"]])
            batch.ask_for_declarations()
            batch.play()
            matches.record_round(self.tables, batch.deals, batch.groups, batch.declared, part)
            if step == first == 0 and self.rules.order == "free":
                self._time_players(batch)
            if self.is_watched:
                batches.append(batch)
        self.history.rounds.append(batches)

    def _deal(self, rows: Array, step: int) -> _Round:
        """Deal the blocks that are still in play, and have the compiled arrangers arrange."""
        needed, leaders = np.zeros(self.shape, np.bool_), np.zeros(len(self.blocks), np.int64)
        matches.mark_needed(self.table_set.seatings, rows, needed, leaders)
        keys, live = self.cards.keys(self.blocks, step), np.flatnonzero(needed.any(axis=(0, 1)))
        dealt = _Round(
            keys,
            np.empty((len(keys), SEATS, self.rules.cards), np.uint8),
            np.empty((*self.shape, SLOTS), np.int32),
            np.empty((*self.shape, SLOTS if self.is_watched else 0), np.int64),
            np.empty((*self.shape, 1), np.int64),
        )
        dealt.hands[live] = self.cards.hands(self.rules, self.blocks[live], step)
        for at, seat in np.argwhere(needed.any(axis=2)).tolist():
            wanted = np.flatnonzero(needed[at, seat])
            entrant = self.table_set.entrants[at]
            dealt.own_keys[at, seat, wanted, 0] = entrant.keys(keys[wanted], seat)
            for style, blocks in self._by_style(at, wanted):
                self._arrange(dealt, style, (at, seat, blocks), (seat - leaders[blocks]) % SEATS)
        return dealt

    def _by_style(self, entrant: int, blocks: Array) -> Iterator[tuple[int, Array]]:
        drawn = self.drawn[entrant, blocks]
        for style in np.flatnonzero(np.bincount(drawn)).tolist():
            if self.seats.styles[style].arranger.speed is Speed.COMPILED:
                yield style, blocks[drawn == style]

    def _arrange(
        self, dealt: _Round, style: int, where: tuple[int, int, Array], places: Array
    ) -> None:
        _, seat, blocks = where
        arranger = self.seats.styles[style].arranger.record
        hands, keys = dealt.hands[blocks, seat], dealt.own_keys[where][:, 0]
        # Load or compile the kernel on no hands, so that this is not timed as a decision.
        arrange_hands(self.tables, arranger, hands[:0], places[:0], keys[:0])
        with self.clock.timing(self.labels[style], "arrange", len(blocks)):
            picks, dealt.groups[where] = arrange_hands(self.tables, arranger, hands, places, keys)
        if self.is_watched:
            dealt.cards[where] = card_sets(self.tables, hands, picks)

    def _seat(self, rows: Array, dealt: _Round, step: int) -> Lockstep:
        by_seat = partial(matches.by_seat, self.table_set.seatings, rows)
        numbers = self._numbers_of(rows)
        drawn = np.broadcast_to(self.drawn[:, None, :, None], (*self.shape, 1))
        return Lockstep(
            self.rules,
            self.seats,
            by_seat(drawn)[..., 0],
            rows["leader"].astype(np.int64),
            by_seat(dealt.groups),
            by_seat(dealt.cards) if self.is_watched else dealt.cards,
            dealt.keys[rows["block"]],
            by_seat(dealt.own_keys)[..., 0] if self.is_watched else dealt.own_keys,
            self.totals[numbers] if self.is_watched else self.totals,
            numbers,
            partial(self.history.before, step) if step else None,
        )

    def _time(self, style: int, kind: str, decisions: int) -> AbstractContextManager[None]:
        decision = (self.seats.styles[style].name, kind)
        counts = decision in _warm or decisions > 1
        _warm.add(decision)
        return (self.clock if counts else Clock()).timing(self.labels[style], kind, decisions)

    def _time_players(self, batch: Lockstep) -> None:
        """A table's time cannot be split between its players, so each plays some deals alone."""
        groups, leaders = batch.groups[:_TIMED_DEALS], batch.leaders[:_TIMED_DEALS]
        laid = len(groups) * SEATS * (self.rules.small_groups + 1)
        moves = np.full(len(groups), stepping.NO_MOVE)
        for drawn in self.drawn:
            if self.seats.styles[drawn[0]].player.speed is Speed.COMPILED:
                players = (*self.seats.players, np.full((len(groups), SEATS), drawn[0]))
                deals = stepping.start_deals(self.tables, groups, leaders)
                with self.clock.timing(self.labels[drawn[0]], "play", laid):
                    stepping.advance(self.tables, players, deals, batch.keys, moves)
