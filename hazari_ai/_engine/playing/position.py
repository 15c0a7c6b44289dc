"""One player's view of a deal under way, as arrays. Seats are counted from the viewer, seat 0."""

from typing import NamedTuple

import numpy as np

from hazari_ai._engine.jit import Array, Record, helper, inlined, kernel, new_record
from hazari_ai._engine.packing import BIG_SLOT, SLOTS, strength_of
from hazari_ai._engine.playing.players import choose_move
from hazari_ai._engine.playing.playout import PLAYOUT
from hazari_ai._engine.playing.state import lay, mover, start_deal
from hazari_ai._engine.tables import pack_group, pack_partition, tables_for
from hazari_ai._game.cards import SEATS, Group
from hazari_ai._game.deal import seats_from
from hazari_ai._game.view import View, laid_so_far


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
    tables, playout = tables_for(view.rules), new_record(PLAYOUT)
    move = _choose_after(tables, player, playout, position_of(view), key)
    return view.legal[min(move, len(view.legal) - 1)]


@kernel
def _choose_after(
    tables: Record, player: Record, playout: Record, position: Position, key: int
) -> int:
    replay(tables, position, position.groups, playout.deal)
    return choose_move(tables, player, playout.deal, key, playout.inputs)
