"""Between Python and a compiled deal: many deals in step, and one deal from a player's view.

Compiled players move at once, and a deal stops for a player in Python.
"""

from typing import NamedTuple

import numpy as np

from hazari_ai._engine import jit
from hazari_ai._engine.jit import Array, Record, helper, inlined, kernel
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, strength_of
from hazari_ai._engine.playing import state
from hazari_ai._engine.playing.players import PLAYER_INPUTS, choose_move
from hazari_ai._engine.playing.playout import PLAYOUT
from hazari_ai._engine.playing.state import lay, mover, start_deal
from hazari_ai._engine.tables import pack_group, pack_partition, tables_for
from hazari_ai._game.cards import SEATS, Group
from hazari_ai._game.deal import seats_from
from hazari_ai._game.view import View, laid_so_far

NO_MOVE = FINISHED = -1

# What one seat can see. It has no room for a hidden card. A set of cards is an integer with bit
# `card` set for each, and a column is a move, as in `state.DEAL`.
SEAT_VIEW = jit.record_type(
    partition=(np.int64, SLOTS),  # its own groups' cards, by slot
    laid=(np.int64, SEATS * SLOTS),  # every group laid, in order, and then 0
    held=(np.int32, SLOTS),  # its groups still in hand, packed, by column; 0 for none
    totals=(np.int32, SEATS),
    legal=(np.uint8, SLOTS),  # by column
    would_take=(np.uint8, SLOTS),  # by column, for the legal ones
    declared=(np.uint8, SEATS),
    winners=(np.int8, SLOTS),  # of the finished tricks, in order
    seat=np.int8,
    leader=np.int8,  # of the first trick
    moves=np.int8,  # how many groups have been laid
)


def start_deals(tables: Record, groups: Array, leaders: Array) -> Array:
    """A `state.DEAL` for each of `groups[deal, seat, slot]`."""
    deals = np.empty(len(groups), state.DEAL)
    _start_each(tables, groups, np.ascontiguousarray(leaders, np.int64), deals)
    return deals


@kernel
def _start_each(tables: Record, groups: Array, leaders: Array, deals: Array) -> None:
    for at in range(len(deals)):
        state.start_deal(tables, deals[at], groups[at], leaders[at])


def advance(
    tables: Record, players: tuple[Array, Array, Array], deals: Array, keys: Array, moves: Array
) -> Array:
    """Make each deal's given move, and play on until it ends or a player in Python has a choice.

    `players` is their records, whether each runs in Python, and the index of the one in each
    [deal, seat]. Returns the index of the player that each deal waits for, or FINISHED.
    """
    waiting = np.empty(len(deals), np.int64)
    _advance_each(tables, players, deals, keys, moves, np.empty(PLAYER_INPUTS, np.int32), waiting)
    return waiting


@kernel
def _advance_each(
    tables: Record,
    players: tuple[Array, Array, Array],
    deals: Array,
    keys: Array,
    moves: Array,
    inputs: Array,
    waiting: Array,
) -> None:
    records, in_python, seated = players
    for at in range(len(deals)):
        deal, move = deals[at], jit.as_int(moves[at])
        waiting[at] = FINISHED
        while not state.is_over(deal):
            if move == NO_MOVE:
                who = seated[at, state.mover(deal)]
                if in_python[who] and _has_choice(tables, deal):
                    waiting[at] = who
                    break
                move = choose_move(tables, records[who], deal, keys[at], inputs)
            state.lay(tables, deal, move)
            move = NO_MOVE


@inlined
def _has_choice(tables: Record, deal: Record) -> bool:
    small, big = state.legal_moves(tables, deal)
    return small + big > 1


@kernel
def show_movers(
    tables: Record, deals: Array, table: tuple[Array, Array, Array], rows: Array, views: Array
) -> None:
    """Fill a zeroed SEAT_VIEW for the mover in each of these deals.

    `table` is the cards [deal, seat, slot], and the totals and declarations [deal, seat].
    """
    cards, totals, declared = table
    for at in range(len(rows)):
        row, view = rows[at], views[at]
        deal = deals[row]
        view.seat, view.moves = state.mover(deal), deal.moves
        for each in range(SEATS):
            view.totals[each], view.declared[each] = totals[row, each], declared[row, each]
            view.partition[each] = cards[row, view.seat, each]
        _show_held(tables, deal, view)
        _show_laid(tables, deal, cards, row, view)


@inlined
def _show_held(tables: Record, deal: Record, view: Record) -> None:
    small, big = state.legal_moves(tables, deal)
    for column in range(SLOTS):
        group, is_big = deal.held[view.seat, column], column == BIG_SLOT
        is_held = deal.big_done == 0 if is_big else column < BIG_SLOT - deal.stage
        takes = strength_of(group) >= state.strength_needed(tables, deal)
        view.held[column] = group if is_held else 0
        view.legal[column] = big if is_big else column < small
        view.would_take[column] = view.legal[column] and takes


@inlined
def _show_laid(tables: Record, deal: Record, cards: Array, row: int, view: Record) -> None:
    """A deal keeps each trick's leader by the trick's size, so they are put in order here."""
    small_trick = BIG_SLOT - tables.smalls
    for trick in range((deal.moves >> 2) + 1):
        first, leader = trick * SEATS, deal.leader
        if first < deal.moves:
            is_big = deal.log[first] == BIG_SLOT
            leader = deal.led[BIG_SLOT if is_big else small_trick]
            small_trick += not is_big
        if trick:
            view.winners[trick - 1] = leader
        else:
            view.leader = leader
        for move in range(first, min(first + SEATS, deal.moves)):
            view.laid[move] = cards[row, leader + move & 3, deal.log[move]]


class Position(NamedTuple):
    groups: Array  # [seat, slot]: the viewer's partition; of the others, only what they laid
    shown: Array  # [seat, slot]: the cards of each group that another seat laid, a bit a card
    leader: int
    laid: Array  # every group laid so far, in order, packed
    is_big: Array  # for each group in `laid`
    declared: int  # a bit for each seat that declared All-Indi


def position_of(view: View) -> Position:
    assert view.partition is not None
    tables, laid = tables_for(view.rules), _laid_so_far(view)
    packed = [pack_group(tables, group) for _, group in laid]
    groups, shown = np.zeros((SEATS, SLOTS), np.int32), np.zeros((SEATS, SLOTS), np.int64)
    groups[0] = pack_partition(view.partition)
    for (seat, group), each in zip(laid, packed, strict=True):
        if seat != 0:
            slot = BIG_SLOT if group.is_big else np.count_nonzero(shown[seat, :BIG_SLOT])
            groups[seat, slot], shown[seat, slot] = each, sum(1 << card for card in group)
    is_big = np.array([group.is_big for _, group in laid], np.bool_)
    leader = (view.leader - view.seat) % SEATS
    declared = sum(1 << (seat - view.seat) % SEATS for seat in view.declared)
    return Position(groups, shown, leader, np.array(packed, np.int32), is_big, declared)


def _laid_so_far(view: View) -> list[tuple[int, Group]]:
    """Each group laid, with its player's seat."""
    leaders = [view.leader, *(trick.winner for trick in view.tricks)]
    seats = [seat for leader in leaders for seat in seats_from(leader - view.seat)]
    return list(zip(seats, laid_so_far(view), strict=False))


@inlined
def move_made(position: Position, deal: Record) -> int:
    """The move that was made next, in a replay of the position."""
    if position.is_big[deal.moves]:
        return BIG_SLOT
    held, strength = deal.held[mover(deal)], strength_of(position.laid[deal.moves])
    return 0 if strength_of(held[0]) == strength else 1 if strength_of(held[1]) == strength else 2


@helper
def replay(tables: Record, position: Position, groups: Array, deal: Record) -> None:
    """Bring a deal of these partitions, which hold all that was laid, to the position."""
    start_deal(tables, deal, groups, position.leader)
    while deal.moves < len(position.laid):
        lay(tables, deal, move_made(position, deal))


def compiled_move(player: Record, view: View, key: int = 0) -> Group:
    """What a compiled player lays. Any chance that it uses comes from the key."""
    tables, playout = tables_for(view.rules), jit.new_record(PLAYOUT)
    move = _choose_after(tables, player, playout, position_of(view), key)
    return view.legal[min(move, len(view.legal) - 1)]


@kernel
def _choose_after(
    tables: Record, player: Record, playout: Record, position: Position, key: int
) -> int:
    replay(tables, position, position.groups, playout.deal)
    return choose_move(tables, player, playout.deal, key, playout.inputs)
