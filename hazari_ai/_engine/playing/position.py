"""One player's view of a deal under way, as arrays."""

from typing import NamedTuple

import numpy as np

from hazari_ai._engine.jit import Array, Record, kernel, new_record
from hazari_ai._engine.packing import BIG_SLOT, SLOTS
from hazari_ai._engine.playing.players import choose_move
from hazari_ai._engine.playing.playout import PLAYOUT
from hazari_ai._engine.playing.state import lay, start_deal
from hazari_ai._engine.tables import pack_group, tables_for
from hazari_ai._game.cards import SEATS, Group
from hazari_ai._game.view import View


class Position(NamedTuple):
    """Seats are counted from the viewer, who is seat 0."""

    groups: Array  # [seat, slot]: the viewer's partition; of the others, what they laid, in order
    leader: int
    moves: Array  # every move so far


def laid_so_far(view: View) -> list[tuple[int, Group]]:
    """Each group laid in this deal, in order, with its seat counted from the viewer."""
    leaders = [view.leader, *(trick.winner for trick in view.tricks)]
    tricks = [*(trick.groups for trick in view.tricks), view.table]
    return [
        ((leader + turn - view.seat) % SEATS, group)
        for leader, groups in zip(leaders, tricks, strict=True)
        for turn, group in enumerate(groups)
    ]


def position_of(view: View) -> Position:
    assert view.partition is not None
    tables, laid = tables_for(view.rules), laid_so_far(view)
    known = [list(view.partition.groups)]
    known += [[group for by, group in laid if by == seat] for seat in range(1, SEATS)]
    held = [[group for group in groups if not group.is_big] for groups in known]
    packed = np.zeros((SEATS, SLOTS), np.int32)
    for seat, groups in enumerate(known):
        for group in groups:
            slot = BIG_SLOT if group.is_big else held[seat].index(group)
            packed[seat, slot] = pack_group(tables, group)
    moves = []
    for seat, group in laid:
        moves.append(BIG_SLOT if group.is_big else held[seat].index(group))
        held[seat] = [other for other in held[seat] if other != group]
    return Position(packed, (view.leader - view.seat) % SEATS, np.array(moves, np.int64))


def compiled_move(tables: Record, player: Record, position: Position) -> int:
    """What a compiled player lays in this position."""
    return _choose_after(tables, player, new_record(PLAYOUT), position)


@kernel
def _choose_after(tables: Record, player: Record, playout: Record, position: Position) -> int:
    start_deal(tables, playout.deal, position.groups, position.leader)
    for move in position.moves:
        lay(tables, playout.deal, move)
    return choose_move(tables, player, playout.deal, 0, playout.inputs)
